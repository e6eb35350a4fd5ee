//! Global statements, and the parts of one that declares variables.

use super::token::{Kind, Token, Tree, split_at_commas, trees};

/// `layout(location = 0) flat in vec2[2] a, b[3] = …;`
pub struct Variables<'a> {
    /// What is inside each `layout(…)`.
    pub layout: Vec<&'a [Token]>,
    pub qualifiers: Vec<&'a Token>,
    /// With its lengths, or the body of its struct or block.
    pub ty: &'a [Token],
    /// A block may have none.
    pub declarators: Vec<Declarator<'a>>,
}

pub struct Declarator<'a> {
    pub name: &'a Token,
    pub is_array: bool,
    pub initializer: Option<&'a [Token]>,
    pub all: &'a [Token],
}

const QUALIFIERS: [&str; 20] = [
    "attribute",
    "buffer",
    "centroid",
    "coherent",
    "const",
    "flat",
    "in",
    "invariant",
    "noperspective",
    "out",
    "precise",
    "readonly",
    "restrict",
    "sample",
    "shared",
    "smooth",
    "uniform",
    "varying",
    "volatile",
    "writeonly",
];

/// Each ends with its `;`, or with the body of its function.
pub fn split(tokens: &[Token]) -> Vec<&[Token]> {
    let mut statements = Vec::new();
    let (mut start, mut end) = (0, 0);
    for tree in trees(tokens) {
        let is_body = tree.first.is("{") && end > 0 && tokens[end - 1].is(")");
        end += tree.all.len();
        if is_body || tree.first.is(";") || end == tokens.len() {
            statements.push(&tokens[start..end]);
            start = end;
        }
    }
    statements
}

impl<'a> Variables<'a> {
    /// `None` for any other statement, and for one that is wrong.
    pub fn parse(statement: &'a [Token]) -> Option<Self> {
        let (end, mut rest) = statement.split_last()?;
        if !end.is(";") {
            return None;
        }
        let (mut layout, mut qualifiers) = (Vec::new(), Vec::new());
        loop {
            let (first, tail) = rest.split_first()?;
            if first.is("layout") {
                let list = trees(tail).next()?;
                layout.push(list.inside);
                rest = &tail[list.all.len()..];
            } else if QUALIFIERS.contains(&&*first.text) {
                qualifiers.push(first);
                rest = tail;
            } else {
                break;
            }
        }
        let is_named_struct = rest[0].is("struct") && rest.get(1)?.kind == Kind::Word;
        let words = 1 + usize::from(is_named_struct);
        let brackets = trees(&rest[words..]).take_while(|it| it.first.is("[") || it.first.is("{"));
        let (ty, rest) = rest.split_at(words + length(brackets));
        let items = split_at_commas(rest).into_iter();
        let declarators = items.filter(|_| !rest.is_empty()).map(Declarator::parse);
        Some(Self {
            layout,
            qualifiers,
            ty,
            declarators: declarators.collect::<Option<_>>()?,
        })
    }

    pub fn is(&self, qualifier: &str) -> bool {
        self.qualifiers.iter().any(|token| token.is(qualifier))
    }

    /// shaderc ignores the letter case of layout qualifiers.
    pub fn has_layout(&self, qualifier: &str) -> bool {
        let mut tokens = self.layout.iter().copied().flatten();
        tokens.any(|token| token.text.eq_ignore_ascii_case(qualifier))
    }

    pub fn location(&self) -> Option<u32> {
        let mut triples = self.layout.iter().flat_map(|list| list.array_windows());
        let [_, _, number] = triples.find(|[key, _, _]| key.is("location"))?;
        number.text.parse().ok()
    }

    pub fn is_block(&self) -> bool {
        !self.ty[0].is("struct") && self.ty.get(1).is_some_and(|open| open.is("{"))
    }
}

impl<'a> Declarator<'a> {
    fn parse(all: &'a [Token]) -> Option<Self> {
        let (name, rest) = all.split_first()?;
        let lengths = length(trees(rest).take_while(|tree| tree.first.is("[")));
        let initializer = match &rest[lengths..] {
            [] => None,
            [equals, value @ ..] if equals.is("=") => Some(value),
            _ => return None,
        };
        (name.kind == Kind::Word).then_some(Self {
            name,
            is_array: lengths > 0,
            initializer,
            all,
        })
    }
}

fn length<'a>(trees: impl Iterator<Item = Tree<'a>>) -> usize {
    trees.map(|tree| tree.all.len()).sum()
}
