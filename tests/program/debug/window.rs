//! The inspector, clicked where its parts are.

use crate::support::*;

const TOY: &str = "void mainImage(out vec4 c, vec2 p) {
c = vec4(0, 200, 0, 255) / 255.0;
if (p.x > 900.0 && p.y > 500.0) c.r = sqrt(-p.x);
float v;
for (int i = 0; i < 3; i++)
v = i == 0 ? p.x : -p.x;
}";

const SECTION: [u32; 2] = [90, 151];
const MARK: [u32; 2] = [60, 208];
const HEAT: [u32; 2] = [66, 375];
const CLOSE: [u32; 2] = [974, 341];
const NAN: [u32; 2] = [950, 20];

/// The lowest spot of the source that has the colour of a value.
fn last_value(picture: &Picture) -> Option<[u32; 2]> {
    let mut spots = (390..550).flat_map(|y| (60..980).map(move |x| [x, y]));
    spots.rfind(|&[x, y]| matches!(picture.at(x, y), [0..150, 150..=255, 200..=255]))
}

#[test]
fn it_shows_values_rounds_heat_and_nans_and_follows_a_save() {
    let sandbox = Sandbox::new();
    sandbox.write("toy.frag", TOY);
    let window = Window::open(&sandbox, "toy.frag --size 1000x560");
    let is = |at, color| window.sees(&format!("{color:?}"), |seen| seen.is(at, color));
    is(NAN, GREEN);
    window.settled();

    window.xdotool("keydown ctrl");
    window.point([600, 100]);
    window.sees("a caption", |seen| !seen.is([577, 100], GREEN));
    window.xdotool("click 1 keyup ctrl");
    window.sees("values", |seen| last_value(seen).is_some());
    let [x, y] = last_value(&window.settled()).unwrap();
    window.click([x, y - 3]);
    is([750, 20], [64; 3]);
    window.settled();
    window.click([360, y - 22]);
    is([750, 20], [191; 3]);
    sandbox.edit("toy.frag", "v = i == 0 ? p.x", "\nv = i == 0 ? p.y");
    is([750, 20], [246; 3]);

    window.settled();
    window.click(HEAT);
    is(NAN, [255, 255, 200]);
    window.click(HEAT);
    is(NAN, GREEN);
    window.click(CLOSE);
    is(HEAT.map(|at| at + 150), GREEN);
    window.click(SECTION);
    window.settled();
    window.click(MARK);
    is(NAN, [255, 0, 255]);
    window.settled();
    window.quit();
}
