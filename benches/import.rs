//! Times the import of models against assimp, and import and unwrapping at growing sizes:
//! `cargo bench --bench import`.
//!
//! Each import runs in a child process, as assimp's does, so that both start with untouched memory.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, io, mem};

use anyhow::{Context, Result, bail, ensure};
use vkmarble::export::{self, FileKind, Outputs};
use vkmarble::mesh::{self, Mesh, Primitive, Torus};

const CHILD_FLAG: &str = "--import-one";
const BINARY: [&str; 3] = ["glb", "stl", "ply"];
const MILLION: u32 = 1_000_000;

fn main() -> Result<()> {
    if let Some(path) = env::args().skip_while(|word| word != CHILD_FLAG).nth(1) {
        return import_and_report(path.as_ref());
    }
    let folder = tempfile::tempdir()?;
    against_assimp(folder.path())?;
    growth(folder.path())?;
    unwrapping()
}

fn against_assimp(folder: &Path) -> Result<()> {
    println!(
        "A million triangles, in seconds. `render` is a whole `vkmarble render wobble --mesh`."
    );
    println!("format   import   assimp   ratio   render");
    let mesh = torus(MILLION)?;
    let bare = without_uvs(&mesh);
    let formats = BINARY.into_iter().chain(["obj"]);
    let with_uvs = ["glb", "obj"].map(|extension| (extension, "+UV", &mesh));
    for (extension, note, mesh) in formats.map(|it| (it, "", &bare)).chain(with_uvs) {
        let path = write(folder, extension, mesh)?;
        let ours = least_of(3, || Ok(import_in_child(&path)?.0))?;
        let theirs = least_of(2, || assimp(&path))?;
        let shown = render(&path)?;
        let ratio = theirs / ours;
        println!("{extension}{note:3} {ours:8.3} {theirs:8.3} {ratio:6.1}x {shown:8.2}");
    }
    Ok(())
}

fn growth(folder: &Path) -> Result<()> {
    println!("\nFor each triangle: nanoseconds, and bytes of peak memory with the file's own.");
    println!(
        "triangles{}",
        BINARY.map(|name| format!("{name:>14}")).concat()
    );
    for triangles in [MILLION / 10, MILLION, 10 * MILLION] {
        let mesh = without_uvs(&torus(triangles)?);
        let count = mesh.triangles.len() as f64;
        print!("{triangles:9}");
        for extension in BINARY {
            let path = write(folder, extension, &mesh)?;
            let (seconds, bytes) = import_in_child(&path)?;
            fs::remove_file(path)?;
            print!("{:5.0} ns {:3.0} B", 1e9 * seconds / count, bytes / count);
        }
        println!();
    }
    Ok(())
}

fn unwrapping() -> Result<()> {
    println!("\nFor each triangle of a rough torus: nanoseconds, and how much of the map is used.");
    println!("triangles   unwrap   uv_fault   tangents   cover");
    for triangles in [MILLION / 100, MILLION / 10, MILLION] {
        let mut mesh = torus(triangles)?;
        for vertex in &mut mesh.vertices {
            let waves = (vertex.position * 40.0).map(f32::sin).element_product();
            vertex.position += vertex.normal * 0.04 * waves;
        }
        let (count, mut last) = (mesh.triangles.len() as f64, Instant::now());
        let mut lap = || {
            1e9 * mem::replace(&mut last, Instant::now())
                .elapsed()
                .as_secs_f64()
                / count
        };
        let (split, uvs) = mesh.unwrap(2048)?;
        let mesh = Mesh {
            uvs,
            ..mesh.split(&split)
        };
        let unwrap = lap();
        ensure!(mesh.uv_fault().is_none(), "the new UVs are at fault");
        let fault = lap();
        black_box(mesh.tangents());
        let tangents = lap();
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| mesh.uvs[vertex as usize].as_dvec2());
            (c - a).perp_dot(b - a) / 2.0
        };
        let cover = 100.0 * mesh.triangles.iter().map(area).sum::<f64>();
        println!("{triangles:9} {unwrap:8.0} {fault:10.0} {tangents:10.0} {cover:6.0}%");
    }
    Ok(())
}

fn torus(triangles: u32) -> Result<Mesh> {
    let latitudes = (triangles / 4).isqrt();
    let torus = Torus {
        latitudes,
        longitudes: 2 * latitudes,
        ..Torus::default()
    };
    Primitive::Torus(torus).mesh()
}

fn without_uvs(mesh: &Mesh) -> Mesh {
    Mesh {
        uvs: Vec::new(),
        ..mesh.clone()
    }
}

fn write(folder: &Path, extension: &str, mesh: &Mesh) -> Result<PathBuf> {
    let path = folder.join("torus").with_extension(extension);
    match extension {
        "ply" => write_ply(&path, mesh)?,
        _ => export::mesh(&Outputs::default().claim(&path, FileKind::FOR_MESH)?, mesh)?,
    }
    Ok(path)
}

/// Without normals, as a scanner writes it.
fn write_ply(path: &Path, mesh: &Mesh) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let (vertices, faces) = (mesh.vertices.len(), mesh.triangles.len());
    write!(
        file,
        "ply\nformat binary_little_endian 1.0\nelement vertex {vertices}\n\
         property float x\nproperty float y\nproperty float z\n\
         element face {faces}\nproperty list uchar uint vertex_indices\nend_header\n"
    )?;
    for vertex in &mesh.vertices {
        file.write_all(
            vertex
                .position
                .to_array()
                .map(f32::to_le_bytes)
                .as_flattened(),
        )?;
    }
    for triangle in &mesh.triangles {
        file.write_all(&[3])?;
        file.write_all(triangle.map(u32::to_le_bytes).as_flattened())?;
    }
    file.flush()
}

fn least_of(runs: usize, run: impl Fn() -> Result<f64>) -> Result<f64> {
    (0..runs).try_fold(f64::INFINITY, |least, _| Ok(least.min(run()?)))
}

/// Prints the seconds, and the peak memory in bytes where the system tells it.
fn import_and_report(path: &Path) -> Result<()> {
    let start = Instant::now();
    let model = mesh::import(path, &|path| fs::read(path))?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(model.is_closed, "the torus came back open");
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = number_after("VmHWM:", &status).unwrap_or(f64::NAN);
    println!("seconds {seconds} bytes {}", kibibytes * 1024.0);
    Ok(())
}

fn import_in_child(path: &Path) -> Result<(f64, f64)> {
    let said = output(Command::new(env::current_exe()?).arg(CHILD_FLAG).arg(path))?;
    Ok((
        number_after("seconds", &said)?,
        number_after("bytes", &said)?,
    ))
}

/// The time that assimp itself reports for reading, making normals and joining vertices.
fn assimp(path: &Path) -> Result<f64> {
    let mut command = Command::new("assimp");
    command
        .arg("dump")
        .arg(path)
        .arg(path.with_extension("assbin"));
    let said = output(command.args(["-b", "-s", "-gsn", "-jiv"]))
        .context("the peer is assimp: on Debian, `apt-get install assimp-utils`")?;
    number_after("import took approx.", &said)
}

fn render(path: &Path) -> Result<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vkmarble"));
    command
        .args(["render", "wobble", "--size", "1280x720", "--mesh"])
        .arg(path);
    let start = Instant::now();
    output(command.arg("-o").arg(path.with_extension("png")))?;
    Ok(start.elapsed().as_secs_f64())
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        bail!("{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn number_after(label: &str, text: &str) -> Result<f64> {
    let word = text
        .split_once(label)
        .and_then(|(_, rest)| rest.split_whitespace().next());
    Ok(word
        .with_context(|| format!("no `{label}` in:\n{text}"))?
        .parse()?)
}
