//! Lets code that was written for an older GLSL keep its names.
//!
//! A word that the user declares, and that GLSL 4.50 has taken since, gets a prefix. A built-in
//! that has been renamed since gets its present name.

use std::collections::HashSet;

use super::token::{Kind, Token, split_at_commas, trees};
use crate::spirv::OWN_PREFIX;

/// Qualifiers, types and reserved words that some older version leaves free.
const LATER_KEYWORDS: &str = "active atomic_uint buffer centroid coherent common devicecoherent \
    filter noperspective nonprivate nonuniformEXT partition patch precise queuefamilycoherent \
    readonly resource restrict sample sampler samplerShadow shadercallcoherent shared smooth \
    subgroupcoherent subroutine superp workgroupcoherent writeonly uint uvec2 uvec3 uvec4 \
    dmat2 dmat3 dmat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 \
    image1D image2D image3D imageCube imageBuffer subpassInput \
    texture1D texture2D texture3D textureCube textureBuffer texture2DArray texture2DRect";

/// What may stand before a type, or before a name without declaring it.
const NOT_TYPES: &str = "return else case do const in out inout uniform flat smooth noperspective \
    centroid invariant precise readonly writeonly coherent volatile restrict shared buffer";

/// Functions that GLSL ES 1.00 lacks: their names, how many parameters they have, and how the type
/// of the first may start. Any other function of such a name is an overload, which shaderc allows.
const LATER_FUNCTIONS: [(&str, usize, &[&str]); 9] = [
    (
        "round roundEven trunc sinh cosh tanh asinh acosh atanh isnan isinf floatBitsToInt \
         floatBitsToUint packUnorm2x16 packSnorm2x16 packUnorm4x8 packSnorm4x8 packHalf2x16 \
         dFdxFine dFdyFine dFdxCoarse dFdyCoarse fwidthFine fwidthCoarse",
        1,
        FLOATS,
    ),
    ("modf frexp ldexp outerProduct", 2, FLOATS),
    ("fma", 3, FLOATS),
    ("inverse transpose determinant", 1, &["mat"]),
    (
        "bitCount bitfieldReverse findLSB findMSB unpackUnorm2x16 unpackSnorm2x16 \
         unpackUnorm4x8 unpackSnorm4x8 unpackHalf2x16 intBitsToFloat uintBitsToFloat",
        1,
        INTEGERS,
    ),
    ("bitfieldExtract uaddCarry usubBorrow", 3, INTEGERS),
    ("bitfieldInsert umulExtended imulExtended", 4, INTEGERS),
    ("texture textureSize textureGather", 2, &["sampler"]),
    ("textureLod texelFetch", 3, &["sampler"]),
];
const FLOATS: &[&str] = &["float", "vec"];
const INTEGERS: &[&str] = &["int", "ivec", "uint", "uvec"];

/// Older GLSL has these for floats alone, so a shader may add its own for integers.
const FLOAT_FUNCTIONS: [(&str, usize); 5] = [
    ("abs", 1),
    ("sign", 1),
    ("min", 2),
    ("max", 2),
    ("clamp", 3),
];

/// shaderc knows these from extensions that no shader can have here.
const OF_EXTENSIONS: [&str; 6] = [
    "min3",
    "max3",
    "mid3",
    "average",
    "absoluteDifference",
    "addSaturate",
];

/// Built-in names that are the user's own wherever they are not called.
const CALLED_ONLY: [&str; 2] = ["length", "texture"];

pub fn modernize(tokens: &[Token]) -> Vec<Token> {
    let (variables, structs) = declared_keywords(tokens);
    let functions = redefined_functions(tokens);
    let rename = |(index, token): (usize, &Token)| {
        if token.kind != Kind::Word {
            return token.clone();
        }
        let word = &*token.text;
        let next = tokens.get(index + 1).unwrap_or(token);
        let is_called = next.is("(");
        let is_keyword = next.kind == Kind::Word;
        let is_own = structs.contains(word)
            || functions.contains(word)
            || OF_EXTENSIONS.contains(&word)
            || (variables.contains(word) && !is_keyword)
            || (CALLED_ONLY.contains(&word) && !is_called)
            || (is_called && adds_integer_overload(tokens, index));
        match present_name(word, is_called) {
            _ if is_own => own(token),
            Some(name) => token.replaced(Kind::Word, name),
            None => token.clone(),
        }
    };
    tokens.iter().enumerate().map(rename).collect()
}

/// `name` in a form that shaderc takes for the user's.
pub fn own(name: &Token) -> Token {
    name.replaced(Kind::Word, &format!("{OWN_PREFIX}{}", name.text))
}

pub fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|each| each == word)
}

/// The later keywords that name a variable or a function, and those that name a struct.
fn declared_keywords(tokens: &[Token]) -> (HashSet<&str>, HashSet<&str>) {
    let keywords: HashSet<&str> = LATER_KEYWORDS.split_ascii_whitespace().collect();
    let (mut variables, mut structs) = (HashSet::new(), HashSet::new());
    let mut brackets = Vec::new();
    for [before, token, after] in tokens.array_windows() {
        if before.opens() {
            brackets.push(before);
        } else if before.closes() {
            brackets.pop();
        }
        if after.kind == Kind::Word || !keywords.contains(&*token.text) {
            continue;
        }
        let continues_list = before.is(",")
            && matches!(&*after.text, "=" | "," | ";")
            && brackets.last().is_none_or(|open| open.is("{"));
        if before.is("struct") {
            structs.insert(&*token.text);
        } else if ends_type(before) || continues_list {
            variables.insert(&*token.text);
        }
    }
    (variables, structs)
}

fn ends_type(token: &Token) -> bool {
    token.is("]") || (token.kind == Kind::Word && !is_among(NOT_TYPES, &token.text))
}

/// The functions that the user defines just as a later GLSL does.
fn redefined_functions(tokens: &[Token]) -> HashSet<&str> {
    let trees: Vec<_> = trees(tokens).collect();
    let mut redefined = HashSet::new();
    for [name, list, body] in trees.array_windows() {
        if !list.first.is("(") || !body.first.is("{") {
            continue;
        }
        let name = &*name.first.text;
        let is_integer = |parameter: &&[Token]| takes(parameter, 1, INTEGERS);
        let has_integer = split_at_commas(list.inside).iter().any(is_integer);
        if has_integer && matches!(name, "texture" | "textureLod") {
            continue;
        }
        if (LATER_FUNCTIONS.iter())
            .any(|&(names, count, types)| is_among(names, name) && takes(list.inside, count, types))
        {
            redefined.insert(name);
        }
    }
    redefined
}

/// Whether `tokens[index]` is being declared as `int abs(int)` or the like. The built-in one does
/// the same, so only the declaration is renamed, and calls with floats keep their meaning.
fn adds_integer_overload(tokens: &[Token], index: usize) -> bool {
    let name = &tokens[index];
    let Some(&(_, count)) = FLOAT_FUNCTIONS.iter().find(|(known, _)| name.is(known)) else {
        return false;
    };
    let is_integers = |list: &[Token]| {
        let mut parameters = split_at_commas(list).into_iter();
        takes(list, count, INTEGERS) && parameters.all(|each| takes(each, 1, INTEGERS))
    };
    index > 0
        && ends_type(&tokens[index - 1])
        && (trees(&tokens[index + 1..]).next()).is_some_and(|list| is_integers(list.inside))
}

fn takes(parameters: &[Token], count: usize, first_types: &[&str]) -> bool {
    let ty = parameters.iter().find(|token| ends_type(token));
    let is_of_kind = |ty: &Token, start: &str| {
        let rest = ty.text.strip_prefix(start);
        rest.is_some_and(|rest| rest == "Cube" || rest.chars().all(|c| "234xD".contains(c)))
    };
    split_at_commas(parameters).len() == count
        && ty.is_some_and(|ty| first_types.iter().any(|start| is_of_kind(ty, start)))
}

fn present_name(word: &str, is_called: bool) -> Option<&'static str> {
    match word {
        "gl_VertexID" => return Some("gl_VertexIndex"),
        "gl_InstanceID" => return Some("gl_InstanceIndex"),
        "gl_FragDepthEXT" => return Some("gl_FragDepth"),
        _ if !is_called => return None,
        _ => {}
    }
    let mut shapes = ["texture2D", "texture3D", "textureCube"].iter();
    let variant = shapes.find_map(|shape| word.strip_prefix(shape))?;
    Some(
        match variant.trim_end_matches("EXT").trim_end_matches("ARB") {
            "" => "texture",
            "Lod" => "textureLod",
            "Grad" => "textureGrad",
            "Proj" => "textureProj",
            "ProjLod" => "textureProjLod",
            "ProjGrad" => "textureProjGrad",
            _ => return None,
        },
    )
}
