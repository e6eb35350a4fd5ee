//! Rewrites the global declarations that OpenGL takes and Vulkan does not.
//!
//! glslang's relaxed rules would gather loose uniforms too, but they drop their initializers.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::names;
use super::statement::{self, Declarator, Variables};
use super::token::{Kind, Token, spelled, trees};
use crate::spirv::OWN_PREFIX;
use crate::{Stage, limits};

/// The block that holds the loose uniforms.
pub const LOOSE_BLOCK: &str = "vkmarble_uniforms";
/// With a uniform's name, the variable that gets its initializer, so that shaderc works it out.
pub const INITIAL_PREFIX: &str = "vkmarble_initial_";
/// An input or output with no location gets one from here on, until `spirv::locations` knows its size.
pub const FIRST_OPEN_LOCATION: u32 = 2048;

/// With the name of a loose uniform or an input, a function that gives its value. This is how a
/// prelude serves a shader that declares such things itself, in whatever type.
const SUPPLIER_PREFIX: &str = "vkmarble_supply_";

/// shaderc does not work these out for a constant, though GLSL says that it should.
const UNFOLDED: &str = "inverse transpose determinant outerProduct matrixCompMult sinh cosh tanh \
    asinh acosh atanh floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat packUnorm2x16 \
    packSnorm2x16 packHalf2x16 unpackUnorm2x16 unpackSnorm2x16 unpackHalf2x16 fma";

pub struct Rewritten {
    pub tokens: Vec<Token>,
    /// The images and buffers whose bindings were chosen here.
    pub unbound: HashSet<Rc<str>>,
}

struct Rewriter<'a> {
    stage: Stage,
    mentions: HashMap<&'a str, usize>,
    tokens: Vec<Token>,
    members: Vec<Token>,
    unbound: HashSet<Rc<str>>,
    open_locations: u32,
    /// The locations that outputs have.
    colors: HashSet<u32>,
    /// The globals that are no constants.
    variables: HashSet<Rc<str>>,
    /// The supplied variables so far.
    defined: HashSet<Rc<str>>,
}

/// Desktop browsers give every number its full precision, whatever the shader asks for.
pub fn without_precision(tokens: Vec<Token>) -> Vec<Token> {
    let is_qualifier = |token: &Token| matches!(&*token.text, "lowp" | "mediump" | "highp");
    let mut kept = Vec::with_capacity(tokens.len());
    let mut rest = &tokens[..];
    while let [first, tail @ ..] = rest {
        rest = match tail {
            [level, _, end, tail @ ..]
                if first.is("precision") && is_qualifier(level) && end.is(";") =>
            {
                tail
            }
            _ => {
                kept.extend((!is_qualifier(first)).then(|| first.clone()));
                tail
            }
        };
    }
    kept
}

pub fn rewrite(tokens: &[Token], stage: Stage) -> Rewritten {
    let statements = statement::split(tokens);
    let mut rewriter = Rewriter {
        stage,
        mentions: HashMap::new(),
        tokens: Vec::with_capacity(tokens.len()),
        members: Vec::new(),
        unbound: HashSet::new(),
        open_locations: 0,
        colors: statements
            .iter()
            .filter_map(|it| Variables::parse(it).filter(|it| it.is("out"))?.location())
            .collect(),
        variables: HashSet::new(),
        defined: HashSet::new(),
    };
    for token in tokens.iter().filter(|token| token.kind == Kind::Word) {
        *rewriter.mentions.entry(&token.text).or_default() += 1;
    }
    for statement in statements {
        rewriter.statement(statement);
    }
    let mut all = Vec::new();
    if let Some(first) = rewriter.members.first() {
        let binding = limits::loose_uniform_binding(stage);
        all = first.code(&format!(
            "layout(binding = {binding}) uniform {LOOSE_BLOCK} {{"
        ));
        all.extend_from_slice(&rewriter.members);
        all.extend(first.code("};"));
    }
    if stage == Stage::Fragment {
        declare_colors(&mut rewriter.tokens, &mut all);
    }
    all.append(&mut rewriter.tokens);
    Rewritten {
        tokens: all,
        unbound: rewriter.unbound,
    }
}

impl Rewriter<'_> {
    fn statement(&mut self, statement: &[Token]) {
        match Variables::parse(statement) {
            Some(variables) => self.declare(statement, &variables),
            // GLSL 4.50 has no empty statement between functions, and most compilers take one.
            None if statement.len() == 1 && statement[0].is(";") => {}
            None => self.tokens.extend_from_slice(statement),
        }
    }

    fn declare(&mut self, statement: &[Token], variables: &Variables) {
        let is_varying = ["in", "out", "varying", "attribute"].map(|word| variables.is(word));
        let ty = &variables.ty[0].text;
        let kind = ty.strip_prefix(['i', 'u']).unwrap_or(ty);
        let is_opaque = ["sampler", "image", "texture", "subpass", "atomic_uint"]
            .iter()
            .any(|start| is_built_in_type(ty, start) || is_built_in_type(kind, start));
        let is_constant = variables.is("const") && !self.needs_run_time(variables);
        if !is_constant {
            let names = variables.declarators.iter().map(|it| it.name.text.clone());
            self.variables.extend(names);
        }
        let is_given = ["uniform", "varying", "in"]
            .iter()
            .any(|word| variables.is(word));
        if is_given
            && !is_opaque
            && variables
                .declarators
                .iter()
                .any(|it| self.supplier(it).is_some())
        {
            self.supplied(statement, variables);
        } else if is_varying.contains(&true) {
            self.varyings(statement, variables);
        } else if variables.is("buffer") || (variables.is("uniform") && is_opaque) {
            self.resources(statement, variables);
        } else if variables.is("uniform") && !variables.is_block() {
            self.loose_uniforms(variables);
        } else {
            let is_demoted = variables.is("const") && !is_constant;
            let is_kept = |token: &&Token| !is_demoted || !token.is("const");
            self.tokens
                .extend(statement.iter().filter(is_kept).cloned());
        }
    }

    fn supplier(&self, declarator: &Declarator) -> Option<String> {
        let name = format!("{SUPPLIER_PREFIX}{}", written(declarator.name));
        self.mentions.contains_key(&*name).then_some(name)
    }

    /// Those with a supplier become variables. One that nothing reads is left out, as its supplier
    /// might read the clock.
    fn supplied(&mut self, statement: &[Token], variables: &Variables) {
        let declarations = separately(statement, variables);
        for (declarator, (name, alone)) in variables.declarators.iter().zip(declarations) {
            let Some(supplier) = self.supplier(declarator) else {
                self.statement(&alone);
                continue;
            };
            if self.mentions.get(&*name.text) > Some(&1) && self.defined.insert(name.text.clone()) {
                let ty = spelled(variables.ty);
                self.tokens.extend(name.code(&match declarator.is_array {
                    true => format!("{ty} {}[] = {supplier}();", name.text),
                    false if is_vector(variables.ty) => {
                        format!("{ty} {} = {ty}({supplier}());", name.text)
                    }
                    false => format!("{ty} {} = {supplier}();", name.text),
                }));
            }
        }
    }

    fn needs_run_time(&self, variables: &Variables) -> bool {
        let is_variable = |value: &[Token], index: usize| {
            let word = &*value[index].text;
            match &value[index + 1..] {
                _ if index > 0 && value[index - 1].is(".") => false,
                [open, ..] if open.is("(") => names::is_among(UNFOLDED, word),
                // The length of a variable is a constant.
                _ => self.variables.contains(word) && !asks_length(&value[index + 1..]),
            }
        };
        let mut values = variables.declarators.iter().filter_map(|it| it.initializer);
        values.any(|value| (0..value.len()).any(|index| is_variable(value, index)))
    }

    /// Numbers and vectors join the block. The rest become variables, which nothing changes.
    fn loose_uniforms(&mut self, variables: &Variables) {
        let is_member = |declarator: &&Declarator| is_vector(variables.ty) && !declarator.is_array;
        let (members, others): (Vec<_>, Vec<_>) = variables.declarators.iter().partition(is_member);
        for Declarator { name, all, .. } in members {
            let ty = name.replaced(Kind::Word, &variables.ty[0].text);
            self.members.extend([ty.clone(), (*name).clone()]);
            self.members.extend(name.code(";"));
            if let [_, initializer @ ..] = all
                && !initializer.is_empty()
            {
                let initial = format!("{INITIAL_PREFIX}{}", written(name));
                self.tokens
                    .extend([ty, name.replaced(Kind::Word, &initial)]);
                self.tokens.extend_from_slice(initializer);
                self.tokens.extend(name.code(";"));
            }
        }
        if let Some(last) = others.last() {
            self.tokens.extend_from_slice(variables.ty);
            for Declarator { name, all, .. } in &others {
                self.tokens.extend_from_slice(all);
                let is_last = std::ptr::eq(*name, last.name);
                self.tokens
                    .extend(name.code(if is_last { ";" } else { "," }));
            }
        }
    }

    fn resources(&mut self, statement: &[Token], variables: &Variables) {
        if variables.has_layout("binding") {
            return self.tokens.extend_from_slice(statement);
        }
        for (name, declaration) in separately(statement, variables) {
            let is_sampler = variables.ty[0].text.contains("sampler");
            let is_idle = self.mentions.get(&*name.text) == Some(&1);
            if is_sampler && (is_idle || self.unbound.contains(written(name))) {
                continue;
            }
            let binding = limits::loose_uniform_binding(self.stage) + 1 + self.unbound.len() as u32;
            self.unbound.insert(written(name).into());
            self.tokens
                .extend(name.code(&format!("layout(binding = {binding})")));
            self.tokens.extend(declaration);
        }
    }

    /// shaderc limits a fragment shader's outputs, but each of those takes just one location.
    fn open_location(&mut self, is_output: bool) -> u32 {
        if is_output && self.stage == Stage::Fragment {
            let free = (0..).find(|location| !self.colors.contains(location));
            self.colors.extend(free);
            return free.unwrap_or_default();
        }
        self.open_locations += limits::LOCATIONS as u32;
        FIRST_OPEN_LOCATION + self.open_locations
    }

    fn varyings(&mut self, statement: &[Token], variables: &Variables) {
        let is_placed = variables.has_layout("location")
            || variables.ty.iter().any(|token| token.is("location"));
        let is_output =
            variables.is("out") || (variables.is("varying") && self.stage == Stage::Vertex);
        let direction = |token: Token| match &*token.text {
            "varying" | "attribute" => {
                token.replaced(Kind::Word, if is_output { "out" } else { "in" })
            }
            _ => token,
        };
        if is_placed || self.stage == Stage::Compute {
            return self.tokens.extend(statement.iter().cloned().map(direction));
        }
        for (name, declaration) in separately(statement, variables) {
            if !name.text.starts_with("gl_") {
                let is_idle = !variables.is_block() && self.mentions.get(&*name.text) == Some(&1);
                if is_idle && !(is_output && self.stage == Stage::Vertex) {
                    continue;
                }
                let location = self.open_location(is_output);
                self.tokens
                    .extend(name.code(&format!("layout(location = {location})")));
            }
            self.tokens.extend(declaration.into_iter().map(direction));
        }
    }
}

fn written(name: &Token) -> &str {
    name.text.trim_start_matches(OWN_PREFIX)
}

/// A declaration of its own for each name. A block goes by the name of its type.
fn separately<'a>(statement: &[Token], variables: &Variables<'a>) -> Vec<(&'a Token, Vec<Token>)> {
    let declarators = &variables.declarators;
    if variables.is_block() || declarators.is_empty() {
        return vec![(&variables.ty[0], statement.to_vec())];
    }
    let listed: usize = declarators.iter().map(|it| it.all.len() + 1).sum();
    let shared = &statement[..statement.len() - listed];
    let alone = |it: &Declarator<'a>| (it.name, [shared, it.all, &it.name.code(";")].concat());
    declarators.iter().map(alone).collect()
}

/// Turns `gl_FragColor` and each `gl_FragData[N]` into an output.
fn declare_colors(tokens: &mut Vec<Token>, declarations: &mut Vec<Token>) {
    let mut declared = HashSet::new();
    let all = std::mem::take(tokens);
    let mut rest = &all[..];
    while let [first, tail @ ..] = rest {
        let (name, location, tail) = match tail {
            _ if first.is("gl_FragColor") => (first.text.to_string(), "0", tail),
            [open, index, close, tail @ ..]
                if first.is("gl_FragData")
                    && open.is("[")
                    && index.text.parse::<u32>().is_ok()
                    && close.is("]") =>
            {
                (format!("gl_FragData{}", index.text), &*index.text, tail)
            }
            _ => {
                tokens.push(first.clone());
                rest = tail;
                continue;
            }
        };
        let own = names::own(&first.replaced(Kind::Word, &name));
        if declared.insert(name) {
            let text = format!("layout(location = {location}) out vec4 {};", own.text);
            declarations.extend(first.code(&text));
        }
        tokens.push(own);
        rest = tail;
    }
}

/// Whether `ty` is one of the family `start`, and no struct whose name starts like it.
fn is_built_in_type(ty: &str, start: &str) -> bool {
    let shapes = ["1D", "2D", "3D", "Cube", "Buffer", "Shadow", "Input"];
    ty.strip_prefix(start)
        .is_some_and(|rest| rest.is_empty() || shapes.iter().any(|shape| rest.starts_with(shape)))
}

fn is_vector(ty: &[Token]) -> bool {
    let [ty] = ty else { return false };
    let vector = ty.text.strip_suffix(['2', '3', '4']);
    matches!(&*ty.text, "float" | "int" | "uint" | "bool")
        || matches!(vector, Some("vec" | "ivec" | "uvec" | "bvec"))
}

/// Whether `.length()` ends the chain of members and indices that starts `tokens`.
fn asks_length(tokens: &[Token]) -> bool {
    let links = trees(tokens).map(|tree| tree.first);
    let mut chain = links.take_while(|it| it.kind == Kind::Word || it.is(".") || it.is("["));
    chain.any(|token| token.is("length"))
}
