//! Marks where a variable with no initializer is declared, if a loop may come back there.
//!
//! SPIR-V does not keep the place. `T a[2];` becomes `T zero[2], a[2] = zero;`, which needs no
//! knowledge of `T`, and `spirv::zeroing` turns that copy into a clearing.

use super::token::{Kind, Token, Tree, trees};
use crate::spirv::ZERO_PREFIX;

const LOOPS: [&str; 3] = ["for", "while", "do"];
/// The words that may precede a name without declaring it.
const NOT_TYPES: [&str; 6] = ["return", "else", "case", "do", "struct", "precise"];

#[derive(Default)]
struct Marker {
    marked: Vec<Token>,
    count: usize,
    /// The current function has begun a loop.
    has_looped: bool,
}

pub fn mark(tokens: &[Token]) -> Vec<Token> {
    let mut marker = Marker::default();
    let mut follows_parameters = false;
    for tree in trees(tokens) {
        marker.has_looped = false;
        match follows_parameters && tree.first.is("{") {
            true => marker.descend(tree),
            false => marker.marked.extend_from_slice(tree.all),
        }
        follows_parameters = tree.first.is("(");
    }
    marker.marked
}

impl Marker {
    fn descend(&mut self, tree: Tree) {
        self.marked.push(tree.first.clone());
        self.statements(tree.inside);
        self.marked
            .extend_from_slice(&tree.all[1 + tree.inside.len()..]);
    }

    fn statements(&mut self, tokens: &[Token]) {
        let trees: Vec<Tree> = trees(tokens).collect();
        // A type has just passed, and a declaration is under way.
        let (mut follows_type, mut is_declaration) = (false, false);
        let (mut is_struct, mut is_exempt) = (false, false);
        let (mut index, mut previous) = (0, "");
        while let Some(&tree) = trees.get(index) {
            let token = tree.first;
            let lengths = trees[index + 1..]
                .iter()
                .take_while(|next| next.first.is("["));
            let end = index + 1 + lengths.count();
            let is_word = token.kind == Kind::Word;
            let is_name = is_word && (follows_type || (is_declaration && previous == ","));
            let is_bare = trees
                .get(end)
                .is_some_and(|next| next.first.is(",") || next.first.is(";"));
            let is_members = is_struct && token.is("{");

            if is_name && is_bare && self.has_looped && !is_exempt {
                self.initialize(&trees[index..end]);
            } else if (token.is("{") && !is_members) || previous == "for" {
                self.descend(tree);
                self.copy(&trees[index + 1..end]);
            } else {
                self.copy(&trees[index..end]);
            }

            self.has_looped |= LOOPS.contains(&&*token.text);
            let goes_on = !token.is(";");
            is_declaration = (is_declaration || is_name) && goes_on;
            is_exempt = (is_exempt || token.is("const") || token.is("precision")) && goes_on;
            is_struct = (is_struct || token.is("struct")) && !is_members;
            follows_type = is_members || (is_word && !NOT_TYPES.contains(&&*token.text));
            previous = &token.text;
            index = end;
        }
    }

    fn copy(&mut self, trees: &[Tree]) {
        self.marked
            .extend(trees.iter().flat_map(|tree| tree.all).cloned());
    }

    /// `declarator` is a name, and the lengths after it.
    fn initialize(&mut self, declarator: &[Tree]) {
        let (name, lengths) = (declarator[0].first, &declarator[1..]);
        if lengths.iter().any(|length| length.inside.is_empty()) {
            return self.copy(declarator);
        }
        let zero = name.replaced(Kind::Word, &format!("{ZERO_PREFIX}{}", self.count));
        self.count += 1;
        self.marked.push(zero.clone());
        self.copy(lengths);
        self.marked.push(name.replaced(Kind::Punctuation, ","));
        self.copy(declarator);
        self.marked
            .extend([name.replaced(Kind::Punctuation, "="), zero]);
    }
}
