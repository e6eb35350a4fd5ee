//! Removes the solid parts that do not connect to the floor.
//!
//! Voxels connect through their faces only. The cells part solid corners by the same rule, so a
//! part here is exactly a part of the mesh, and hollows go or stay with the part around them.

use std::cmp::Reverse;

use super::error::ContourError;
use super::job::Job;
use super::sets::Sets;
use super::solid::{Run, Slice, Solid};

/// Removes them if the settings ask for it, and gives their number.
pub fn remove(job: &Job, solid: &mut Solid) -> Result<usize, ContourError> {
    let is_terrain = || solid.covers_floor(job.field.size[0]);
    if job.settings.keep_floating.unwrap_or_else(|| !is_terrain()) {
        return Ok(0);
    }
    let (part_of_run, part_count) = connect(job, solid)?.into_labels();
    if part_count <= 1 {
        return Ok(0);
    }
    let mut stays = vec![false; part_count];
    let mut volumes = vec![0_u64; part_count];
    let mut parts = part_of_run.iter().map(|&part| part as usize);
    for slice in &solid.slices {
        for ((index, run), part) in (0..).zip(&slice.runs).zip(&mut parts) {
            stays[part] |= index < slice.rows[1];
            volumes[part] += u64::from(run.end - run.start);
        }
    }
    if !stays.contains(&true)
        && let Some(largest) = (0..part_count).min_by_key(|&part| Reverse(volumes[part]))
    {
        stays[largest] = true;
    }
    let mut verdicts = part_of_run.iter().map(|&part| stays[part as usize]);
    for slice in &mut solid.slices {
        retain(slice, &mut verdicts);
    }
    Ok(stays.iter().filter(|&&stays| !stays).count())
}

/// Joins the runs that touch, numbered through all slices.
fn connect(job: &Job, solid: &Solid) -> Result<Sets, ContourError> {
    let mut sets = Sets::new(solid.slices.iter().map(|slice| slice.runs.len()).sum());
    let mut first = 0;
    let mut behind = None;
    for slice in &solid.slices {
        job.proceed()?;
        let here = (slice, first);
        for y in 0..slice.rows.len() - 1 {
            if y > 0 {
                join_overlaps(&mut sets, numbered(here, y), numbered(here, y - 1));
            }
            if let Some(behind) = behind {
                join_overlaps(&mut sets, numbered(here, y), numbered(behind, y));
            }
        }
        behind = Some(here);
        first += slice.runs.len() as u32;
    }
    Ok(sets)
}

/// A row's runs with the number of the first, from a slice with the number of its first.
fn numbered((slice, first): (&Slice, u32), y: usize) -> (&[Run], u32) {
    (slice.row(y), first + slice.rows[y])
}

fn join_overlaps(sets: &mut Sets, (a, first_a): (&[Run], u32), (b, first_b): (&[Run], u32)) {
    let (mut i, mut j) = (0, 0);
    while i < a.len() && j < b.len() {
        if a[i].start < b[j].end && b[j].start < a[i].end {
            sets.join(first_a + i as u32, first_b + j as u32);
        }
        if a[i].end < b[j].end {
            i += 1;
        } else {
            j += 1;
        }
    }
}

/// Keeps the runs whose verdicts are true, and takes one verdict for each run.
fn retain(slice: &mut Slice, verdicts: &mut impl Iterator<Item = bool>) {
    let (mut read, mut kept) = (0, 0);
    for row_end in &mut slice.rows[1..] {
        for (index, stays) in (read..*row_end as usize).zip(&mut *verdicts) {
            slice.runs[kept] = slice.runs[index];
            kept += usize::from(stays);
        }
        read = *row_end as usize;
        *row_end = kept as u32;
    }
    slice.runs.truncate(kept);
}
