//! `vkmarble bake`.

use crate::support::*;

const RIGHT: &[u8] =
    include_bytes!("../../crates/noise/tests/data/volume-37x21x13-scale0.1-octaves3.raw");

#[test]
fn it_writes_the_right_volume_with_no_driver() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("bake --size 37x21x13 -o v.RAW");
    Outcome::of(command.env("VK_ICD_FILENAMES", "none.json")).succeeded();

    let baked = sandbox.read("v.RAW");
    assert_eq!(baked.len(), RIGHT.len());
    let errors: Vec<u8> = baked
        .iter()
        .zip(RIGHT)
        .map(|(a, b)| a.abs_diff(*b))
        .filter(|&e| e > 0)
        .collect();
    assert!(errors.len() <= RIGHT.len() / 1000 && errors.iter().all(|&error| error == 1));
}

#[test]
fn a_ktx2_file_holds_the_same_voxels_as_the_library_bakes() {
    let sandbox = Sandbox::new();
    // More than one chunk of the file.
    sandbox
        .run("bake --size 301x203x150 --scale 0.3,1.7,0.05 --octaves 2 -o v.ktx2")
        .succeeded();
    let volume = vkmarble::noise::Volume {
        size: [301, 203, 150],
        scale: [0.3, 1.7, 0.05],
        octaves: 2,
    };
    let mut voxels = vec![0; volume.byte_len().unwrap()];
    volume.bake_into(&mut voxels).unwrap();

    let reader = ktx2::Reader::new(sandbox.read("v.ktx2")).unwrap();
    let header = reader.header();
    assert_eq!(header.format, Some(ktx2::Format::R8_UNORM));
    assert_eq!(
        [header.pixel_width, header.pixel_height, header.pixel_depth],
        volume.size
    );
    assert!(reader.levels().next().unwrap().data == voxels);
}

#[test]
fn a_scene_gets_the_same_volume_back_from_the_gpu() {
    let sandbox = Sandbox::new();
    sandbox
        .run("bake --size 192 --scale 0.45 --octaves 6 -o baked.raw")
        .succeeded();
    sandbox.validate("export marble noise -o exported.raw");
    assert!(sandbox.read("baked.raw") == sandbox.read("exported.raw"));
}
