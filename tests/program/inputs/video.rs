//! Videos, without a window.

use super::media::*;
use crate::support::*;

/// The clip's frame in each of these frames of a render.
#[track_caller]
fn numbers(sandbox: &Sandbox, frames: std::ops::Range<u32>, options: &str) -> Vec<u8> {
    let range = format!("--frames {}..{}", frames.start, frames.end);
    sandbox.validate(&format!(
        "render s --size 64x48 -o f%d.png {range} {options}"
    ));
    let open = |frame| Picture::open(sandbox.path(format!("f{frame}.png")));
    frames.map(|frame| number(&open(frame))).collect()
}

#[track_caller]
fn assert_near(found: [u8; 3], wanted: [u8; 3], what: &str) {
    let is_near = (0..3).all(|channel| found[channel].abs_diff(wanted[channel]) <= 3);
    assert!(is_near, "{what}: {found:?} for {wanted:?}");
}

#[test]
fn each_frame_shows_at_its_time_from_any_start_and_it_loops() {
    let sandbox = showing("");
    for (options, name) in [
        ("-pix_fmt yuv420p -g 25", "a.mp4"),
        ("-f lavfi -i sine=d=5 -g 25", "longer-sound.mkv"),
        ("-c:v mpeg2video -bf 2 -g 25 -q:v 2", "a.ts"),
        ("-c:v mpeg4 -bf 2 -g 25 -q:v 2", "a.avi"),
    ] {
        clip(&sandbox, 120, options, &format!("s/{name}"));
        show(&sandbox, &format!("video = \"{name}\""));
        let wanted = Vec::from_iter((110..120).chain(0..5));
        assert_eq!(numbers(&sandbox, 110..125, ""), wanted, "{name}");
        // Far enough apart that each is a seek.
        let wanted = Vec::from_iter((0..6).map(|frame| ((105 + 75 * frame) % 120) as u8));
        assert_eq!(
            numbers(&sandbox, 0..6, "--time -0.5 --fps 0.4"),
            wanted,
            "{name}"
        );
    }
}

#[test]
fn a_frame_shows_until_the_next_however_long_that_is() {
    let sandbox = showing("video = \"a.mkv\"");
    let options = "-vf 'setpts=(N+270*gte(N\\,5))/30/TB' -g 3";
    clip(&sandbox, 10, options, "s/a.mkv");
    assert_eq!(numbers(&sandbox, 2..7, ""), [2, 3, 4, 4, 4]);
    assert_eq!(numbers(&sandbox, 273..282, ""), [4, 4, 5, 6, 7, 8, 9, 0, 1]);
}

#[test]
fn a_clip_that_was_cut_without_decoding_starts_at_the_cut() {
    let sandbox = showing("video = \"cut.mp4\"");
    clip(&sandbox, 30, "", "whole.mp4");
    ffmpeg(&sandbox, "-ss 0.5 -i whole.mp4 -c copy s/cut.mp4");
    assert_eq!(numbers(&sandbox, 13..17, ""), [28, 29, 15, 16]);
}

#[test]
fn colours_are_right_whatever_the_matrix_the_range_and_the_size() {
    let sandbox = showing("video = \"a.mkv\"");
    for options in [
        "-pix_fmt yuv420p",
        "-pix_fmt yuvj420p",
        "-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p10le",
        "-vf scale=64:720:out_color_matrix=bt709 -pix_fmt yuv420p",
        "-vf scale=63:47 -pix_fmt yuv420p -c:v ffv1",
    ] {
        clip(&sandbox, 6, options, "s/a.mkv");
        let picture = sandbox.render("s --size 64x48 --frame 5");
        assert_eq!(number(&picture), 5, "{options}");
        assert_near(picture.at(32, 40), CLIP_COLOR, options);
    }
}

#[test]
fn it_is_upright_unless_flipped_and_its_sampling_keys_work() {
    let sandbox = showing("");
    clip(&sandbox, 1, "-qp 0", "s/a.mp4");
    // A quarter turn to the left, in the track's matrix. No option of `ffmpeg` writes it in every version.
    let mut file = sandbox.read("s/a.mp4");
    let matrix = file.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
    let turn = [0, -1 << 16, 0, 1 << 16, 0].map(i32::to_be_bytes);
    file[matrix..][..20].copy_from_slice(turn.as_flattened());
    sandbox.write("s/turned.mp4", file);
    let render = |keys: &str| {
        show(&sandbox, keys);
        sandbox.render("s --size 128x96")
    };
    let turned = render("video = \"turned.mp4\"");
    assert_near(turned.at(100, 10), CLIP_COLOR, "the right");
    assert_near(turned.at(20, 80), [0; 3], "the left");

    let flipped = render("video = \"a.mp4\"\nflip = true\nwrap = \"clamp\"\nfilter = \"mipmap\"");
    assert_near(flipped.at(64, 0), CLIP_COLOR, "the top");
    assert_near(flipped.at(64, 95), [0; 3], "the bottom");

    // Its bytes are taken as light, which the picture then encodes.
    let linear = render("video = \"a.mp4\"\nlinear = true\nfilter = \"nearest\"");
    assert_near(linear.at(64, 48), [229, 133, 96], "just below the middle");
}

#[test]
fn in_a_channel_it_has_the_defaults_of_a_picture_there() {
    let sandbox = showing("video = \"a.mp4\"\nflip = true\nlinear = true");
    clip(&sandbox, 1, "", "s/a.mp4");
    let wanted = sandbox.render("s --size 64x48");
    show(&sandbox, "video = \"a.mp4\"");
    sandbox.edit("s/scene.toml", "feed", "iChannel0");
    sandbox.write(
        "s/paint.frag",
        sandbox.text("s/paint.frag").replace("feed", "iChannel0"),
    );
    assert!(sandbox.render("s --size 64x48") == wanted);
}

#[test]
fn a_name_is_only_ever_that_of_a_file() {
    let sandbox = showing("");
    clip(&sandbox, 4, "", "a.mp4");
    for name in [
        "-version",
        "pipe:0",
        "concat:a|b",
        "data:,x",
        "it's [a], b;.mp4",
    ] {
        sandbox.write(&format!("s/{name}"), sandbox.read("a.mp4"));
        show(&sandbox, &format!("video = \"{name}\""));
        let mut command = sandbox.command("render scene.toml --size 64x48 --frame 3 -o ../a.png");
        Outcome::of(command.current_dir(sandbox.path("s"))).succeeded();
        assert_eq!(number(&Picture::open(sandbox.path("a.png"))), 3, "{name}");
    }
}

#[test]
fn a_playlist_opens_no_socket() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    let sandbox = showing("video = \"list.m3u8\"");
    let list = format!(
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://{address}/a.ts\n#EXT-X-ENDLIST\n"
    );
    sandbox.write("s/list.m3u8", list);
    let outcome = Running::start(&mut sandbox.command("check s")).finish();
    outcome.failed(1, "playlist");
    assert!(listener.accept().is_err());
}

#[test]
fn a_playlist_reads_no_other_file() {
    let sandbox = showing("video = \"list.mp4\"");
    clip(&sandbox, 4, "", "s/a.ts");
    for list in [
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.ts\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile a.ts\n",
    ] {
        sandbox.write("s/list.mp4", list);
        sandbox.run("check s").failed(1, "list.mp4");
    }
}
