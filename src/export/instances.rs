//! Instances as CSV.

use anyhow::Result;

use crate::mesh::Instance;
use crate::output::{self, Output};

/// Writes a row for each instance. `meshes` has the name of each one's mesh.
pub fn instances(output: &Output, instances: &[Instance], meshes: &[String]) -> Result<()> {
    // A spreadsheet runs a cell that starts like a formula.
    let as_text = |name: &String| match name.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        true => format!("'{name}"),
        false => name.clone(),
    };
    let names: Vec<String> = meshes.iter().map(as_text).collect();
    output::write(output, |file| {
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
