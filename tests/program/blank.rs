//! The blank scene, as a start for `new`.

use crate::support::*;

#[test]
fn a_copy_draws_its_two_colours_from_bottom_to_top() {
    let sandbox = Sandbox::new();
    sandbox.run("new mine --from blank").succeeded();
    let picture = sandbox.render("mine --size 3x4001 --set high_color=#0000c8");
    picture.assert_at([1, 0], BLUE);
    picture.assert_at([1, 4000], [255, 158, 107]);
}
