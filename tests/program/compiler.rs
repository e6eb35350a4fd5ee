//! The compiler's child process: whatever happens to it, the next save works.

use std::fs;
use std::process::Command;

use crate::support::*;

struct Watch {
    program: Running,
    sandbox: Sandbox,
}

impl Watch {
    fn start(sandbox: Sandbox) -> Self {
        sandbox.write("s/scene.toml", SCREEN_SCENE);
        sandbox.write("s/paint.frag", flat([10, 0, 0]));
        let mut command = sandbox.command("render s --watch --size 4x4 -o out.png --validate");
        let program = Running::start(&mut command);
        let watch = Self { program, sandbox };
        watch.becomes([10, 0, 0]);
        watch
    }

    #[track_caller]
    fn becomes(&self, color: [u8; 3]) {
        let path = self.sandbox.path("out.png");
        let shown =
            until(|| (path.exists() && Picture::open(&path).is([0, 0], color)).then_some(()));
        assert!(shown.is_some(), "{}", self.program.stderr());
    }

    fn save(&self, shader: &str) {
        self.sandbox.save("s/paint.frag", shader);
    }

    #[track_caller]
    fn recovers(&self, errors: usize) {
        self.save(&flat([0, 90, 0]));
        self.becomes([0, 90, 0]);
        let stderr = self.program.stderr();
        assert_eq!(stderr.matches("error").count(), errors, "{stderr}");
    }

    #[track_caller]
    fn child(&self) -> Process {
        let mut children = children(&self.program);
        assert_eq!(children.len(), 1);
        children.remove(0)
    }
}

struct Process {
    id: u32,
    state: String,
    parent: u32,
    group: u32,
    ticks: u32,
}

fn process(id: u32) -> Option<Process> {
    let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let number = |index: usize| fields[index].parse::<u32>().ok();
    Some(Process {
        id,
        state: fields[0].into(),
        parent: number(1)?,
        group: number(2)?,
        ticks: number(11)? + number(12)?,
    })
}

fn children(program: &Running) -> Vec<Process> {
    let entries = fs::read_dir("/proc").unwrap().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    ids.filter_map(process)
        .filter(|process| process.parent == program.child.id())
        .collect()
}

#[track_caller]
fn assert_ends(id: u32) {
    let has_ended = || {
        let threads = fs::read_dir(format!("/proc/{id}/task")).map_or(0, Iterator::count);
        threads <= 1 && process(id).is_none_or(|process| process.state == "Z")
    };
    assert!(until(|| has_ended().then_some(())).is_some());
}

/// shaderc visits each of 2⁴⁰ fields.
fn endless() -> String {
    let structs: String = (1..40)
        .map(|n| format!("struct S{n} {{ S{} a, b; }};", n - 1))
        .collect();
    let copy = "float f() { S39 s; s = s; return 1.0; }";
    paint(
        &format!("struct S0 {{ float a, b; }}; {structs} {copy}"),
        "vec3(f())",
    )
}

#[track_caller]
fn assert_costs_one_error(shader: &str, message: &str) {
    let mut watch = Watch::start(Sandbox::new());
    watch.save(shader);
    watch.program.hear(message);
    watch.becomes([10, 0, 0]);
    watch.recovers(1);
    assert_ne!(watch.child().state, "Z");
}

#[test]
fn a_crash_costs_one_error() {
    let shader = paint("const int N = {}; float a[N];", "vec3(0)");
    assert_costs_one_error(&shader, "s/paint.frag:3: error: the compiler crashed");
}

#[test]
fn an_endless_compile_costs_one_error() {
    assert_costs_one_error(
        &endless(),
        "s/paint.frag:5: error: the compiler did not finish",
    );
}

#[test]
fn a_want_of_memory_costs_one_error() {
    let arrays: String = (1..9)
        .map(|n| {
            let items = format!("a{},", n - 1).repeat(16);
            format!("const float a{n}{} = {{ {items} }};", "[]".repeat(n))
        })
        .collect();
    let shader = paint(&format!("const float a0 = 1.0; {arrays}"), "vec3(0)");
    assert_costs_one_error(
        &shader,
        "s/paint.frag:5: error: the compiler ran out of its 1024 MiB",
    );
}

#[test]
fn invalid_spirv_costs_one_error() {
    let shader = paint("layout(set = 0, location = 0) in vec2 unused;", "vec3(0)");
    assert_costs_one_error(&shader, "s/paint.frag:3: error: Vulkan does not allow");
}

#[test]
fn a_killed_child_is_replaced_although_the_executable_is_gone() {
    let watch = Watch::start(Sandbox::installed());
    fs::remove_file(watch.sandbox.path("vkmarble")).unwrap();
    let child = watch.child().id;
    Outcome::of(Command::new("sh").args(["-c", &format!("kill -KILL {child}")])).succeeded();
    assert_ends(child);
    watch.recovers(0);
}

#[test]
fn one_child_serves_every_save_rests_between_them_and_hears_no_ctrl_c() {
    let watch = Watch::start(Sandbox::new());
    let child = watch.child();
    watch.recovers(0);
    assert_eq!(watch.child().id, child.id);
    assert_eq!(child.group, child.id);
    let rested = until(|| {
        let before = watch.child().ticks;
        watch.program.falls_asleep();
        (watch.child().ticks == before).then_some(())
    });
    assert!(rested.is_some());
}

#[test]
fn a_busy_child_ends_with_a_parent_that_is_killed() {
    let mut watch = Watch::start(Sandbox::new());
    let child = watch.child();
    watch.save(&endless());
    until(|| (watch.child().ticks > child.ticks + 50).then_some(())).unwrap();
    watch.program.child.kill().unwrap();
    assert_ends(child.id);
}

#[test]
fn a_built_in_scene_starts_no_child() {
    let sandbox = Sandbox::installed();
    let mut command = sandbox.command("render wobble --frames 0..100000 --size 4x4 -o f%d.png");
    let program = Running::start(&mut command);
    until(|| sandbox.path("f1.png").exists().then_some(())).unwrap();
    assert_eq!(children(&program).len(), 0);
}
