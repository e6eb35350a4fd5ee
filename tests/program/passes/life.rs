//! Conway's Game of Life on a torus, against the same on the CPU.

use super::*;

const SIZE: [i32; 2] = [64, 48];

/// Run 0 sows, so run N gives generation N.
const RULE: &str = "
layout(binding = 2) uniform sampler2D previous_life;
float next(ivec2 at) {
    uint hash = uint(at.y * 64 + at.x + 1) * 2654435761u;
    if (frame.iteration == 0) return float((hash ^ hash >> 15) * 2246822519u >> 29 < 3u);
    ivec2 size = textureSize(previous_life, 0);
    float around = 0.0, own = texelFetch(previous_life, at, 0).r;
    for (int i = 0; i < 9; i++)
        around += texelFetch(previous_life, (at + size + ivec2(i % 3, i / 3) - 1) % size, 0).r;
    return float(around == 3.0 || around == 4.0 && own == 1.0);
}";

fn generations() -> impl Iterator<Item = Vec<f32>> {
    let [width, height] = SIZE;
    let sow = |index: i32| {
        let hash = (index as u32 + 1).wrapping_mul(2_654_435_761);
        f32::from((hash ^ hash >> 15).wrapping_mul(2_246_822_519) >> 29 < 3)
    };
    let first = Vec::from_iter((0..width * height).map(sow));
    std::iter::successors(Some(first), move |cells| {
        let next = |index: i32| {
            let cell = |i: i32| {
                let x = (index % width + i % 3 - 1).rem_euclid(width);
                let y = (index / width + i / 3 - 1).rem_euclid(height);
                cells[(y * width + x) as usize]
            };
            let neighbours: f32 = (0..9).filter(|&i| i != 4).map(cell).sum();
            f32::from(neighbours == 3.0 || neighbours == 2.0 && cell(4) == 1.0)
        };
        Some((0..width * height).map(next).collect())
    })
}

fn life(keys: &str) -> Sandbox {
    let sandbox = scene(
        &format!("[image.life]\nsize = {SIZE:?}\nformat = 'r8'\n{keys}\n"),
        &paint(
            "layout(binding = 1) uniform sampler2D life;",
            "255.0 * texelFetch(life, ivec2(gl_FragCoord), 0).rrr",
        ),
    );
    let store = "imageStore(life, at, vec4(next(at)));";
    sandbox.write("s/life.comp", filling("life", "r8", RULE, store));
    let declarations = format!("layout(location = 0) out float cell;{RULE}");
    let body = "cell = next(ivec2(gl_FragCoord));";
    sandbox.write("s/life.frag", shader(&declarations, body));
    sandbox
}

#[test]
fn a_thousand_generations_equal_the_cpus_however_they_are_counted() {
    let all = Vec::from_iter(generations().take(1100));
    let wanted = &all[1000];
    assert_eq!(all.iter().filter(|it| *it == wanted).count(), 1);
    for shader in ["compute = 'life.comp'", "fragment = 'life.frag'"] {
        for (repeat, frame) in [
            ("steps = 1001", 0),
            ("iterations = 1001", 3),
            ("", 1000),
            ("steps = 7", 142),
        ] {
            let sandbox = life(&format!("{shader}\n{repeat}"));
            let cells = texels(&sandbox, &format!("life --frame {frame}"));
            assert!(cells == *wanted, "{shader}, {repeat}, frame {frame}");
        }
    }
}

#[test]
fn split_ranges_give_the_bytes_of_one_run() {
    let sandbox = life("compute = 'life.comp'\nsteps = 2");
    for (name, range) in [("whole", "0..9"), ("part", "4..9"), ("part", "0..4")] {
        sandbox.validate(&format!(
            "render s --size 64x48 --frames {range} -o {name}%d.png"
        ));
    }
    for (frame, cells) in generations().skip(1).step_by(2).take(9).enumerate() {
        let [whole, part] = ["whole", "part"].map(|name| format!("{name}{frame}.png"));
        assert!(sandbox.read(&whole) == sandbox.read(&part), "{frame}");
        let picture = Picture::open(sandbox.path(whole));
        let drawn = picture.0.pixels().map(|pixel| f32::from(pixel[0] > 127));
        assert!(drawn.eq(cells), "{frame}");
    }
}

#[test]
fn runs_are_counted_in_frames_that_nothing_depends_on() {
    let sandbox = scene(
        "[image.n]\nsize = 1\nfragment = 'n.frag'\nsteps = 2",
        &flat(RED),
    );
    let output = "layout(location = 0) out vec4 n;";
    sandbox.write("s/n.frag", shader(output, "n = vec4(frame.iteration);"));
    assert_eq!(texels(&sandbox, "n --frame 20"), [41.0]);
}
