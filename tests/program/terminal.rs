//! What the program offers a shell: help, completions, man pages and progress.

use crate::support::*;

#[test]
fn each_command_has_examples_a_man_page_and_completions() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run("--version").succeeded().stdout.trim(),
        concat!("vkmarble ", env!("CARGO_PKG_VERSION"))
    );
    sandbox.run("man pages").succeeded();
    let scripts = ["bash", "zsh", "fish"].map(|shell| {
        sandbox
            .run(&format!("completions {shell}"))
            .succeeded()
            .stdout
    });
    for command in ["new", "render", "check", "profile", "bake", "export"] {
        let help = sandbox.run(&format!("{command} --help")).succeeded().stdout;
        assert!(
            help.contains(&format!("Examples:\n  vkmarble {command}")),
            "{help}"
        );
        assert!(
            sandbox
                .text(&format!("pages/vkmarble-{command}.1"))
                .contains(".SH SYNOPSIS")
        );
        assert!(scripts.iter().all(|script| script.contains(command)));
    }
}

#[test]
fn long_work_shows_progress_on_a_terminal_and_none_in_a_pipe() {
    let sandbox = Sandbox::new();
    for (arguments, doing) in [
        ("bake -o a.raw", "baking"),
        ("render --size 8x8 --frames 3 -o %d.png", "rendering"),
    ] {
        // `script` gives its command a terminal.
        let mut command = sandbox.shell(&format!("script -qec 'vkmarble {arguments}' /dev/null"));
        let on_terminal = Outcome::of(command.env("TERM", "xterm").env_remove("NO_COLOR"))
            .succeeded()
            .stdout;
        assert!(
            on_terminal.contains(doing) && on_terminal.contains('%'),
            "{on_terminal}"
        );
        assert_eq!(sandbox.run(arguments).succeeded().stderr, "");
    }
}
