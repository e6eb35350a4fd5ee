//! Image files: what is written, what is read, and that the two agree.

use std::borrow::Cow;
use std::fs::File;

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, IntegerBounds, WritableImage, f16};
use image::{ColorType, DynamicImage, RgbImage};
use vkmarble::scene::{Loader, Recipe, Scene, Source};
use vkmarble::texels::{Format, TEXEL_FORMATS, TexelFormat, Texels, glsl_name, srgb_to_linear};

use crate::support::*;

/// The scene `s`, whose image `a` has `expression` at the texel `p`.
fn bake(sandbox: &Sandbox, keys: &str, format: &str, shape: &str, expression: &str) {
    let sign = match format {
        _ if format.ends_with("ui") => "u",
        _ if format.ends_with('i') => "i",
        _ => "",
    };
    let position = if shape == "2D" { "p.xy" } else { "p" };
    sandbox.write(
        "s/scene.toml",
        format!("[image.a]\ncompute = 'a.comp'\n{keys}"),
    );
    sandbox.write("s/a.comp", format!("
        layout(local_size_x = 8, local_size_y = 8) in;
        layout(binding = 1, {format}) uniform writeonly {sign}image{shape} a;
        void main() {{ ivec3 p = ivec3(gl_GlobalInvocationID); imageStore(a, {position}, {sign}vec4({expression})); }}"));
}

/// Makes the scene `r`, whose image `a` is `file`.
fn refer(sandbox: &Sandbox, file: &str, keys: &str) {
    sandbox.write(
        "r/scene.toml",
        format!("[image.a]\nfile = '../{file}'\n{keys}"),
    );
}

/// What a shader reads from the first level of a 2D file.
fn sampled(sandbox: &Sandbox, file: &str, keys: &str, size: [u32; 2]) -> Vec<f32> {
    refer(
        sandbox,
        file,
        &format!("{keys}\n[image.b]\nsize = {size:?}\ncompute = 'b.comp'"),
    );
    sandbox.write(
        "r/b.comp",
        "
        layout(local_size_x = 8, local_size_y = 8) in;
        layout(binding = 1, rgba32f) uniform writeonly image2D b;
        layout(binding = 2) uniform sampler2D a;
        void main() {
            ivec2 p = min(ivec2(gl_GlobalInvocationID.xy), textureSize(a, 0) - 1);
            imageStore(b, p, texelFetch(a, p, 0));
        }",
    );
    sandbox.validate("export r b -o sampled.exr");
    image::open(sandbox.path("sampled.exr"))
        .unwrap()
        .into_rgba32f()
        .into_raw()
}

#[track_caller]
fn assert_near(found: &[f32], wanted: &[f32], margin: f32, case: &str) {
    assert_eq!(found.len(), wanted.len(), "{case}");
    for (found, wanted) in found.iter().zip(wanted) {
        assert!(
            (found - wanted).abs() <= margin,
            "{case}: {found}, not {wanted}"
        );
    }
}

/// The first `channels` of each texel of the file that the scene `r` refers to.
fn loaded(sandbox: &Sandbox, channels: usize) -> Vec<f32> {
    let scene = Loader::new()
        .load(&Source::folder(&sandbox.path("r")), &|_| {})
        .unwrap();
    texels_of(&scene)
        .values()
        .flat_map(|texel| texel.into_iter().take(channels))
        .collect()
}

fn texels_of(scene: &Scene) -> &Texels {
    match &scene.images["a"].recipe {
        Recipe::File(file) => &file.contents,
        _ => panic!("it is no file"),
    }
}

fn fixture(sandbox: &Sandbox, name: &str) {
    let path = format!("{}/tests/data/pictures/{name}", env!("CARGO_MANIFEST_DIR"));
    sandbox.write(name, std::fs::read(path).unwrap());
}

#[test]
fn data_is_written_as_stored_and_colour_as_srgb() {
    let sandbox = Sandbox::new();
    for (format, linear, color, texel) in [
        (
            "rgba8",
            "linear = true",
            ColorType::Rgba8,
            [128 * 257, 128 * 257, 65535],
        ),
        ("rgba8", "", ColorType::Rgba8, [188 * 257, 188 * 257, 65535]),
        ("rg8", "", ColorType::Rgba8, [128 * 257, 128 * 257, 0]),
        (
            "rgba32f",
            "linear = true",
            ColorType::Rgba16,
            [32834, 32834, 65535],
        ),
        ("r32f", "", ColorType::L16, [32834; 3]),
        ("r32f", "linear = false", ColorType::L16, [48235; 3]),
    ] {
        bake(
            &sandbox,
            &format!("size = 2\n{linear}"),
            format,
            "2D",
            "0.50101, 0.50101, 1, 1",
        );
        sandbox.validate("export s a -o a.png");
        let png = image::open(sandbox.path("a.png")).unwrap();
        assert_eq!(
            (png.color(), png.to_rgb16()[(1, 1)].0),
            (color, texel),
            "{format} {linear}"
        );
    }
}

#[test]
fn values_that_a_format_cannot_hold_are_refused_and_always_counted() {
    let sandbox = Sandbox::new();
    let nan = "uintBitsToFloat(0x7fc00000u + uint(p.y))";
    let infinity = "uintBitsToFloat(0x7f800000u + uint(p.z))";
    for (format, keys, value, count) in [
        ("r32f", "", nan, 4),
        ("r16f", "", infinity, 4),
        ("rg32f", "", "-0.01", 0),
        ("rgba16f", "", "1.1", 0),
        ("rgba32f", "", nan, 16),
        ("rgba32f", "linear = true", "1.001", 0),
    ] {
        bake(
            &sandbox,
            &format!("size = 4\n{keys}"),
            format,
            "2D",
            &format!("p.x == 1 ? {value} : 0.5"),
        );
        let count = format!(", {count} NaN or infinite");
        sandbox
            .run("export s a -o a.png")
            .failed(1, "holds only 0 to 1")
            .said(&count);
        assert!(!sandbox.path("a.png").exists());
        assert!(
            sandbox
                .validate("export s a -o a.exr")
                .stdout
                .contains(&count)
        );
    }
    bake(&sandbox, "size = 2", "r32f", "2D", nan);
    sandbox
        .run("export s a -o a.r16")
        .failed(1, "no finite values, 4 NaN");

    let list = "size = 2\n[mesh.m]\nsphere = {}\n[instances.list]\nimage = 'a'\nmeshes = ['m']";
    for texel in [format!("{nan}, 0, 0, 1"), format!("0, 0, 0, {nan}")] {
        bake(&sandbox, list, "rgba32f", "2D", &texel);
        sandbox.run("export s list -o a.csv").failed(1, "NaN");
    }
}

#[test]
fn every_image_that_is_written_is_read_to_the_same_values() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(11));
    for format in TEXEL_FORMATS {
        let (name, channels) = (glsl_name(format), Format::Linear(format).channels());
        let [x, y, z] = [(); 3].map(|()| random.u32(1..10));
        let noise = format!(
            "fract(sin(dot(vec3(p), vec3(1, 17, 59)) + vec4(1, 2, 3, 4) * {}) * 437.5)",
            random.u8(1..)
        );

        // Whole numbers fit a PNG only as 0 or 1.
        let noise = if name.ends_with('i') {
            format!("round({noise})")
        } else {
            noise
        };

        let linear = format!("linear = {}", random.bool());
        bake(
            &sandbox,
            &format!("size = [{x}, {y}]\n{linear}"),
            &name,
            "2D",
            &noise,
        );
        sandbox.validate("export s a -o a.exr");
        let exr = exr::prelude::read_first_flat_layer_from_file(sandbox.path("a.exr")).unwrap();
        // The file has its channels in the order of the alphabet.
        let planes = exr.layer_data.channel_data.list.iter().rev().take(channels);
        let planes: Vec<Vec<f32>> = planes
            .map(|plane| plane.sample_data.values_as_f32().collect())
            .collect();
        let baked: Vec<f32> = (0..planes[0].len())
            .flat_map(|at| planes.iter().map(move |plane| plane[at]))
            .collect();
        let whole_margin = match (linear.ends_with("true"), channels) {
            (true, _) => 1e-5,
            (false, 1) => 4e-5,
            (false, _) => 5e-3,
        };
        let mut files = vec![
            ("a.exr", String::new(), 0.0),
            ("a.png", String::new(), whole_margin),
            ("a.ktx2", String::new(), 0.0),
            (
                "a.raw",
                format!("size = [{x}, {y}]\nformat = '{name}'"),
                0.0,
            ),
        ];
        if channels == 1 {
            files.push(("a.r16", format!("size = [{x}, {y}]"), 1e-5));
        }
        for (file, keys, margin) in files {
            sandbox.validate(&format!("export s a -o {file}"));
            refer(&sandbox, file, &keys);
            assert_near(
                &loaded(&sandbox, channels),
                &baked,
                margin,
                &format!("{name} {file} {linear}"),
            );
        }

        let (shape, size, cube) = match random.bool() {
            true => ("Cube", format!("size = {x}"), "cube = true"),
            false => ("3D", format!("size = [{x}, {y}, {z}]"), ""),
        };
        bake(&sandbox, &size, &name, shape, &noise);
        sandbox.validate("export s a -o a.ktx2");
        refer(&sandbox, "a.ktx2", "");
        sandbox.validate("export r a -o a.raw");
        refer(
            &sandbox,
            "a.raw",
            &format!("{size}\nformat = '{name}'\n{cube}"),
        );
        sandbox.validate("export r a -o b.ktx2");
        assert_eq!(
            sandbox.read("a.ktx2"),
            sandbox.read("b.ktx2"),
            "{name} {shape}"
        );
    }
}

#[test]
fn a_png_of_ours_is_read_back_with_no_key_and_has_no_gamma() {
    let sandbox = Sandbox::new();
    for (format, keys, channels) in [
        ("rg16f", "", 2),
        ("rgba8", "linear = true", 4),
        ("r32f", "linear = false", 1),
    ] {
        let values = [0.2, 0.4, 0.6, 0.8];
        bake(
            &sandbox,
            &format!("size = 1\n{keys}"),
            format,
            "2D",
            "0.2, 0.4, 0.6, 0.8",
        );
        sandbox.validate("export s a -o a.png");
        let found = sampled(&sandbox, "a.png", "", [1, 1]);
        assert_near(&found[..channels], &values[..channels], 3e-4, format);
        let file = std::io::Cursor::new(sandbox.read("a.png"));
        let reader = png::Decoder::new(file).read_info().unwrap();
        assert_eq!(reader.info().gamma(), None);
    }
}

#[test]
fn whole_numbers_are_written_and_read_exactly_or_refused() {
    let sandbox = Sandbox::new();
    let numbers = || {
        let scene = Loader::new().load(&Source::folder(&sandbox.path("r")), &|_| {});
        Vec::from_iter(texels_of(&scene.unwrap()).whole_numbers())
    };
    let unsigned = [16_777_217, 4_294_967_295, 16_777_219, 33_554_433];
    for (format, wanted, range) in [
        ("r32ui", &unsigned[..1], "from 16777217 to 16777217,"),
        ("rgba32ui", &unsigned[..], "from 16777217 to 4294967295,"),
        ("r32i", &[-16_777_217][..], "from -16777217 to -16777217,"),
    ] {
        let is_signed = format == "r32i";
        let texel = match is_signed {
            true => "-16777217",
            false => "16777217u, 4294967295u, 16777219u, 33554433u",
        };
        bake(&sandbox, "size = 1", format, "2D", texel);
        sandbox.run("export s a -o a.png").failed(1, range);
        let mut files = vec![
            ("a.ktx2", String::new()),
            ("a.raw", format!("size = [1, 1]\nformat = '{format}'")),
        ];
        if is_signed {
            sandbox.run("export s a -o a.exr").failed(1, "would round");
        } else {
            files.push(("a.exr", String::new()));
        }
        for (file, keys) in files {
            let run = sandbox.validate(&format!("export s a -o {file}"));
            assert!(run.stdout.contains(range), "{}", run.stdout);
            refer(&sandbox, file, &keys);
            sandbox.validate("export r a -o again.ktx2");
            refer(&sandbox, "again.ktx2", "");
            assert_eq!(numbers(), wanted, "{format} {file}");
        }
    }
    bake(&sandbox, "size = 1", "r32i", "2D", "-16777216");
    sandbox.validate("export s a -o a.exr");
    refer(&sandbox, "a.exr", "");
    assert_eq!(loaded(&sandbox, 1), [-16_777_216.0]);
}

#[test]
fn colour_is_converted_to_the_primaries_of_srgb_and_data_is_not() {
    use image::ImageEncoder;
    use moxcms::ColorProfile;

    let sandbox = Sandbox::new();
    let pixel = [200, 120, 60];
    let stored = pixel.map(|level| f32::from(level) / 255.0);
    // The published matrices from Display P3 and from Adobe RGB.
    let [r, g, b] = stored.map(srgb_to_linear);
    let p3 = [
        1.2249 * r - 0.2249 * g,
        1.0421 * g - 0.0421 * r,
        1.0983 * b - 0.0196 * r - 0.0786 * g,
    ];
    let [r, g, b] = stored.map(|level| level.powf(2.2));
    let adobe = [1.3984 * r - 0.3984 * g, g, 1.0429 * b - 0.0429 * g];

    let write_png = |name: &str, chunk, contents: &[u8]| {
        let mut encoder = png::Encoder::new(File::create(sandbox.path(name)).unwrap(), 1, 1);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().unwrap();
        writer.write_chunk(chunk, contents).unwrap();
        writer.write_image_data(&pixel).unwrap();
    };
    write_png("cicp.png", png::chunk::cICP, &[12, 13, 0, 1]);
    let points: [u32; 8] = [31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000];
    write_png(
        "chrm.png",
        png::chunk::cHRM,
        points.map(u32::to_be_bytes).as_flattened(),
    );
    write_png("damaged.png", png::chunk::cHRM, &[0; 32]);
    fn tag(mut encoder: impl ImageEncoder, profile: ColorProfile, pixel: [u8; 3]) {
        encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
        encoder
            .write_image(&pixel, 1, 1, ColorType::Rgb8.into())
            .unwrap();
    }
    let create = |name| File::create(sandbox.path(name)).unwrap();
    let png = |name| image::codecs::png::PngEncoder::new(create(name));
    let jpeg = image::codecs::jpeg::JpegEncoder::new_with_quality(create("p3.jpg"), 100);
    tag(jpeg, ColorProfile::new_display_p3(), pixel);
    tag(png("adobe.png"), ColorProfile::new_adobe_rgb(), pixel);
    tag(png("srgb.png"), ColorProfile::new_srgb(), pixel);

    let plain = stored.map(srgb_to_linear);
    for (file, keys, wanted, margin) in [
        ("cicp.png", "", p3, 1e-3),
        ("chrm.png", "", p3, 1e-3),
        ("p3.jpg", "", p3, 0.015),
        ("adobe.png", "", adobe, 1e-3),
        ("srgb.png", "", plain, 1e-6),
        ("damaged.png", "", plain, 1e-6),
        ("adobe.png", "linear = true", stored, 1e-6),
        ("cicp.png", "linear = false", plain, 1e-6),
    ] {
        refer(&sandbox, file, keys);
        assert_near(
            &loaded(&sandbox, 3),
            &wanted,
            margin,
            &format!("{file} {keys}"),
        );
    }
}

#[test]
fn sixteen_bit_grey_is_data_in_its_own_size_and_grey_to_a_shader() {
    let sandbox = Sandbox::new();
    let heights = image::ImageBuffer::from_pixel(2, 2, image::Luma([0x8001u16]));
    let height = f32::from(0x8001u16) / 65535.0;
    sandbox.write("a.r16", [1, 0x80].repeat(4));
    for file in ["a.png", "a.tif"] {
        heights.save(sandbox.path(file)).unwrap();
    }
    for (file, keys, grey) in [
        ("a.png", "", height),
        ("a.tif", "", height),
        ("a.r16", "", height),
        ("a.png", "linear = false", srgb_to_linear(height)),
    ] {
        let found = sampled(&sandbox, file, keys, [2, 2]);
        assert_near(&found, &[grey, grey, grey, 1.0].repeat(4), 1e-5, file);
        let scene = Loader::new()
            .load(&Source::folder(&sandbox.path("r")), &|_| {})
            .unwrap();
        assert_eq!(
            scene.images["a"].desc.format,
            Format::Grey(TexelFormat::R16)
        );
    }
}

#[test]
fn a_surveyed_tiff_keeps_its_heights_and_needs_its_last_tag() {
    use tiff::encoder::TiffEncoder;
    use tiff::encoder::colortype::{Gray32Float, GrayI16};

    let sandbox = Sandbox::new();
    let encoder = |name| TiffEncoder::new(File::create(sandbox.path(name)).unwrap()).unwrap();
    encoder("a.tif")
        .write_image::<Gray32Float>(2, 1, &[-430.0, 8849.0])
        .unwrap();
    encoder("b.tif")
        .write_image::<GrayI16>(2, 1, &[-430, 8849])
        .unwrap();
    for file in ["a.tif", "b.tif"] {
        refer(&sandbox, file, "");
        assert_eq!(loaded(&sandbox, 1), [-430.0, 8849.0]);
    }
    // ImageMagick puts the chromaticities last.
    fixture(&sandbox, "tags-last.tif");
    refer(&sandbox, "tags-last.tif", "");
    sandbox.run("check r").succeeded();
    let whole = sandbox.read("tags-last.tif");
    sandbox.write("tags-last.tif", &whole[..whole.len() - 3]);
    sandbox.run("check r").failed(1, "cut short");
}

#[test]
fn a_damaged_file_never_causes_a_panic() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(5));
    let mut files = vec!["gamma1.png", "layer.exr", "Y.exr", "tags-last.tif"];
    files.iter().for_each(|name| fixture(&sandbox, name));
    sandbox.run("bake --size 3 -o a.ktx2").succeeded();
    for file in ["a.tga", "a.bmp", "a.webp", "a.jpg"] {
        RgbImage::from_fn(5, 4, |x, y| [40 * x as u8, 60 * y as u8, 7].into())
            .save(sandbox.path(file))
            .unwrap();
        files.push(file);
    }
    files.push("a.ktx2");
    let (mut loader, source) = (Loader::new(), Source::folder(&sandbox.path("r")));
    for file in files {
        let whole = sandbox.read(file);
        refer(&sandbox, file, "");
        for _ in 0..200 {
            let mut damaged = whole.clone();
            damaged[random.usize(..whole.len().min(500))] ^= 1 << random.u8(..8);
            sandbox.write(file, damaged);
            match loader.load(&source, &|_| {}) {
                Ok(scene) => {
                    let texels = texels_of(&scene);
                    assert_eq!(texels.bytes.len(), texels.desc.byte_len(), "{file}");
                }
                Err(errors) => assert!(errors.to_string().contains("cannot read"), "{errors}"),
            }
        }
    }
}

#[test]
fn a_png_is_read_by_the_strongest_of_its_colour_chunks() {
    let sandbox = Sandbox::new();
    let profile = moxcms::ColorProfile::new_gray_with_gamma(3.0)
        .encode()
        .unwrap();
    let level = 100.0f32 / 255.0;
    let srgb = srgb_to_linear(level);
    for (gamma, chunks, keys, wanted) in [
        (1.0, "", "", level),
        (0.25, "", "", level.powi(4)),
        (0.45455, "", "", srgb),
        (1.0, "sRGB", "", srgb),
        (1.0, "sRGB iCCP", "", level.powi(3)),
        (0.25, "sRGB iCCP cICP", "", level),
        (0.25, "", "linear = true", level),
        (0.25, "", "linear = false", srgb),
    ] {
        let mut info = png::Info::with_size(1, 1);
        info.source_gamma = Some(png::ScaledFloat::new(gamma));
        info.icc_profile = chunks.contains("iCCP").then_some(Cow::from(&profile));
        let file = File::create(sandbox.path("a.png")).unwrap();
        let mut writer = png::Encoder::with_info(file, info)
            .unwrap()
            .write_header()
            .unwrap();
        if chunks.contains("sRGB") {
            writer.write_chunk(png::chunk::sRGB, &[0]).unwrap();
        }
        if chunks.contains("cICP") {
            writer.write_chunk(png::chunk::cICP, &[1, 8, 0, 1]).unwrap();
        }
        writer.write_image_data(&[100]).unwrap();
        writer.finish().unwrap();
        refer(&sandbox, "a.png", keys);
        assert_near(
            &loaded(&sandbox, 4),
            &[wanted, wanted, wanted, 1.0],
            1e-4,
            &format!("{gamma} {chunks} {keys}"),
        );
    }
    fixture(&sandbox, "gamma1.png");
    let stored = image::open(sandbox.path("gamma1.png"))
        .unwrap()
        .into_rgba32f();
    assert_near(
        &sampled(&sandbox, "gamma1.png", "", [32, 16]),
        &stored,
        1e-6,
        "gamma1.png",
    );
}

#[test]
fn an_exr_is_read_whatever_its_channels_are_named() {
    let sandbox = Sandbox::new();
    let cases: [(&[&str], _); 5] = [
        (&["Z"], [1.0, 1.0, 1.0, 1.0]),
        (&["A", "Y"], [2.0, 2.0, 2.0, 1.0]),
        (&["B", "G", "R", "Z", "diffuse.R"], [3.0, 2.0, 1.0, 1.0]),
        (
            &["L.AO.G", "L.AO.R", "L.Combined.G", "L.Combined.R"],
            [4.0, 3.0, 0.0, 1.0],
        ),
        (&["N.X", "N.Y", "N.Z"], [1.0, 2.0, 3.0, 1.0]),
    ];
    for (names, wanted) in cases {
        let channel = |(value, name): (u8, &&str)| {
            AnyChannel::new(*name, FlatSamples::F16(vec![f16::from(value); 6]))
        };
        let channels = AnyChannels::sort((1..).zip(names).map(channel).collect());
        let mut exr = exr::prelude::Image::from_channels((3, 2), channels);
        // The data reaches past the picture on every side but the top.
        exr.attributes.display_window = IntegerBounds::new((1, 0), (1, 1));
        exr.write().to_file(sandbox.path("a.exr")).unwrap();
        refer(&sandbox, "a.exr", "");
        assert_eq!(loaded(&sandbox, 4), wanted, "{names:?}");
    }
    for (file, channels) in [("Y.exr", 1), ("layer.exr", 3)] {
        fixture(&sandbox, file);
        refer(&sandbox, file, "");
        let exr = exr::prelude::read_first_flat_layer_from_file(sandbox.path(file)).unwrap();
        let red = exr.layer_data.channel_data.list[channels - 1]
            .sample_data
            .values_as_f32();
        assert_eq!(loaded(&sandbox, 1), Vec::from_iter(red));
    }
}

#[test]
fn every_format_loads_whole_and_is_refused_when_cut_anywhere() {
    let sandbox = Sandbox::new();
    let photo = RgbImage::from_fn(9, 7, |x, y| {
        [100 + 3 * x as u8, 150 + 3 * y as u8, 60].into()
    });
    let stored = DynamicImage::from(photo.clone()).into_rgb32f();
    let linear: Vec<f32> = stored.iter().copied().map(srgb_to_linear).collect();
    let mut files = Vec::new();
    for extension in ["png", "jpg", "TGA", "bmp", "webp", "tif", "hdr", "exr"] {
        let (file, is_float) = (
            format!("a.{extension}"),
            ["hdr", "exr"].contains(&extension),
        );
        match is_float {
            true => stored.save(sandbox.path(&file)).unwrap(),
            false => photo.save(sandbox.path(&file)).unwrap(),
        }
        let mut found = sampled(&sandbox, &file, "", [9, 7]);
        found = found
            .chunks(4)
            .flat_map(|texel| &texel[..3])
            .copied()
            .collect();
        assert_near(
            &found,
            if is_float { &stored } else { &linear },
            0.02,
            &file,
        );
        files.push(file);
    }
    sandbox.run("bake --size 3 -o a.ktx2").succeeded();
    files.push("a.ktx2".into());
    let (mut loader, source) = (Loader::new(), Source::folder(&sandbox.path("r")));
    for file in files {
        let whole = sandbox.read(&file);
        refer(&sandbox, &file, "");
        for length in 0..whole.len() {
            sandbox.write(&file, &whole[..length]);
            assert!(
                loader.load(&source, &|_| {}).is_err(),
                "{file}: {length} of {} bytes",
                whole.len()
            );
        }
    }
    fixture(&sandbox, "trunc.jpg");
    refer(&sandbox, "trunc.jpg", "");
    sandbox.run("check r").failed(1, "cut short");
}

#[test]
fn whole_numbers_need_a_sampler_of_their_kind() {
    let sandbox = Sandbox::painting(&paint(
        "layout(binding = 1) uniform sampler2D a;",
        "vec3(texelFetch(a, ivec2(0), 0).r)",
    ));
    sandbox.write("s/a.raw", 77u32.to_le_bytes());
    sandbox.write(
        "s/scene.toml",
        format!("{SCREEN_SCENE}[image.a]\nfile = 'a.raw'\nsize = [1, 1]\nformat = 'r32ui'"),
    );
    sandbox.run("check s").failed(1, "needs a usampler2D");
    sandbox.edit("s/paint.frag", "sampler2D", "usampler2D");
    sandbox.render("s --size 2x2").assert_at([0, 0], [77; 3]);
    sandbox.edit("s/scene.toml", "r32ui", "r32f");
    sandbox.run("check s").failed(1, "needs a sampler2D");
}

#[test]
fn a_file_that_does_not_fit_its_keys_or_the_limits_is_refused() {
    let sandbox = Sandbox::new();
    for file in ["a.raw", "a.r16", "a.png"] {
        sandbox.write(file, [0; 12]);
    }
    sandbox.write(
        "a.hdr",
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16000 +X 16000\n",
    );
    for (file, keys, words) in [
        (
            "a.raw",
            "size = [4, 3]",
            "needs its `size` and its `format`",
        ),
        (
            "a.raw",
            "size = [4, 3]\nformat = 'rgba'",
            "did you mean `rgba8`",
        ),
        ("a.raw", "size = [4, 3]\nformat = 'r16'", "takes 24"),
        ("a.raw", "size = 9999\nformat = 'r8'", "at most 2048 MiB"),
        ("a.r16", "", "no square"),
        ("a.r16", "size = 2", "takes 8"),
        ("a.png", "format = 'r8'", "a .raw file"),
        ("a.png", "size = 2", "remove `size`"),
        ("a.png", "", "it is not a PNG"),
        ("a.hdr", "", "at most 2048 MiB"),
    ] {
        refer(&sandbox, file, keys);
        sandbox.run("check r").failed(1, words);
    }
}
