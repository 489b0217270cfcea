//! Orders a module's functions so that it compresses well.
//!
//! Deflate finds matches only within the last 32 kB, and nearer ones cost fewer bits. Placing each function after those
//! that share the most byte sequences with it takes 2 to 3 % off the gzipped size.

use std::collections::HashMap;
use std::convert::Infallible;
use std::fs;
use std::path::Path;

use anyhow::Result;
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

/// The length in bytes of the sequences that are compared.
const SHINGLE_LENGTH: usize = 5;
/// A sequence that occurs in more functions than this has a match nearby in any order.
const MAX_SHINGLE_FREQUENCY: usize = 64;
/// The distance in bytes over which a match's weight decays by a factor of e.
const DECAY_DISTANCE: f64 = 4000.0;

/// Rewrites the module at `path`, which must have no name section.
pub fn sort_by_similarity(path: &Path) -> Result<()> {
    let input = fs::read(path)?;
    let (mut import_count, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(&input) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    import_count += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(&input[body.range()]),
            _ => {}
        }
    }
    let mut output = Module::new();
    FunctionPermutation::new(import_count, compute_order(&bodies)).parse_core_module(
        &mut output,
        Parser::new(0),
        &input,
    )?;
    Ok(fs::write(path, output.finish())?)
}

/// The indices of `bodies`, chosen greedily: the next has the largest fraction of its sequences in the preceding ones.
fn compute_order(bodies: &[&[u8]]) -> Vec<usize> {
    let mut functions_by_shingle = HashMap::<&[u8], Vec<usize>>::new();
    let mut shingles = vec![Vec::new(); bodies.len()];
    for (index, body) in bodies.iter().enumerate() {
        for shingle in body.windows(SHINGLE_LENGTH) {
            let functions = functions_by_shingle.entry(shingle).or_default();
            if functions.last() != Some(&index) {
                functions.push(index);
                shingles[index].push(shingle);
            }
        }
    }
    let (mut order, mut remaining) = (Vec::new(), (0..bodies.len()).collect::<Vec<_>>());
    let mut scores = vec![0.0_f64; bodies.len()];
    while let Some(position) =
        (0..remaining.len()).max_by(|&a, &b| scores[remaining[a]].total_cmp(&scores[remaining[b]]))
    {
        let index = remaining.swap_remove(position);
        order.push(index);
        let decay = (-(bodies[index].len() as f64) / DECAY_DISTANCE).exp();
        for score in &mut scores {
            *score *= decay;
        }
        let matches = shingles[index].iter().map(|shingle| &functions_by_shingle[shingle]);
        for functions in matches.filter(|functions| functions.len() <= MAX_SHINGLE_FREQUENCY) {
            for &other in functions {
                scores[other] += 1.0 / (functions.len() * shingles[other].len()) as f64;
            }
        }
    }
    order
}

/// Re-encodes a module with its defined functions permuted. Imported functions come first, and keep their indices.
struct FunctionPermutation {
    /// For each position in the new code section, the position in the old one.
    order: Vec<usize>,
    /// For each old function index, the new one.
    new_indices: Vec<u32>,
}

impl FunctionPermutation {
    fn new(import_count: u32, order: Vec<usize>) -> Self {
        let mut new_indices: Vec<u32> = (0..import_count + order.len() as u32).collect();
        for (new_index, &old_position) in (import_count..).zip(&order) {
            new_indices[import_count as usize + old_position] = new_index;
        }
        Self { order, new_indices }
    }
}

impl Reencode for FunctionPermutation {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, reencode::Error> {
        Ok(self.new_indices[index as usize])
    }

    fn parse_function_section(
        &mut self,
        output: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), reencode::Error> {
        let type_indices = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &position in &self.order {
            output.function(type_indices[position]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        output: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Result<(), reencode::Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order
            .clone()
            .into_iter()
            .try_for_each(|position| self.parse_function_body(output, bodies[position].clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn similar_bodies_become_adjacent() {
        let order = compute_order(&[b"abcdefgh1", b"stuvwxyz1", b"abcdefgh2", b"stuvwxyz2"]);
        assert_eq!(order.iter().map(|index| index % 2).collect::<Vec<_>>(), [1, 1, 0, 0]);
    }

    #[test]
    fn imported_functions_keep_their_indices() {
        assert_eq!(FunctionPermutation::new(2, vec![2, 0, 1]).new_indices, [0, 1, 3, 4, 2]);
    }
}
