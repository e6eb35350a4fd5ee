//! Instances as CSV.

use std::path::Path;

use anyhow::Result;

use crate::mesh::Instance;
use crate::output;

/// Writes a row for each instance. `meshes` has the name of each one's mesh.
pub fn instances(path: &Path, instances: &[Instance], meshes: &[String]) -> Result<()> {
    // A spreadsheet runs a cell that starts like a formula.
    let as_text = |name: &String| match name.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        true => format!("'{name}"),
        false => name.clone(),
    };
    let names: Vec<String> = meshes.iter().map(as_text).collect();
    output::replace(path, |file| {
        let mut writer = output::csv_writer(file, &names);
        writer.write_record(["i", "j", "k", "x", "y", "z", "mesh"])?;
        for instance in instances {
            let [x, y, z, _] = instance.placement;
            writer.serialize((
                instance.texel.map(|at| at as u32),
                x,
                y,
                z,
                &names[instance.mesh()],
            ))?;
        }
        Ok(writer.flush()?)
    })
}
