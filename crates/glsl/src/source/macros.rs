//! `#define`, and expansion within a budget.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::sources::Numbering;
use super::token::{Fault, Kind, Origin, Token, spelled, split_at_commas, trees};
use super::{extensions, lexer};
use crate::limits;

type Name = Rc<str>;

struct Macro {
    /// `None` for a macro that is used without parentheses.
    parameters: Option<Vec<Name>>,
    body: Vec<Token>,
}

impl Macro {
    fn fingerprint(&self, name: &str) -> u64 {
        let mut hasher = DefaultHasher::new();
        (name, &self.parameters, spelled(&self.body)).hash(&mut hasher);
        hasher.finish()
    }
}

pub struct Macros {
    pub numbering: Numbering,
    /// Equal whenever the same macros are defined.
    pub fingerprint: u64,
    defined: HashMap<Name, Rc<Macro>>,
    /// A `#define` of these changes nothing.
    imposed: HashSet<Name>,
    /// A macro does not expand inside itself.
    expanding: HashSet<Name>,
    copied_bytes: usize,
    nesting: usize,
}

/// An entry of the stack of input that is still to be scanned.
enum Pending {
    Token(Token),
    EndOf(Name),
}

impl Macros {
    pub fn new(version: u32) -> Self {
        let mut macros = Self {
            numbering: Numbering::default(),
            fingerprint: 0,
            defined: HashMap::new(),
            imposed: HashSet::new(),
            expanding: HashSet::new(),
            copied_bytes: 0,
            nesting: 0,
        };
        macros.predefine("__VERSION__", version);
        macros.predefine("GL_FRAGMENT_PRECISION_HIGH", 1);
        macros.predefine("VULKAN", 100);
        for name in extensions::ALLOWED
            .iter()
            .chain(&extensions::BUILT_IN)
            .chain(&["GL_core_profile"])
        {
            macros.predefine(name, 1);
        }
        macros
    }

    pub fn impose(&mut self, name: &str, value: &str) {
        self.imposed.insert(name.into());
        self.predefine(name, value);
    }

    pub fn predefine(&mut self, name: &str, value: impl ToString) {
        let body = lexer::lex(&value.to_string(), Origin::START.file).unwrap_or_default();
        let parameters = None;
        self.insert(name, Macro { parameters, body });
    }

    fn insert(&mut self, name: &str, new: Macro) {
        self.undefine(name);
        self.fingerprint ^= new.fingerprint(name);
        self.defined.insert(name.into(), Rc::new(new));
    }

    /// `rest` is what follows the name in a `#define`.
    pub fn define(&mut self, name: &Token, rest: &[Token]) -> Result<(), Fault> {
        // `#define a a` keeps a name as it is, also where a prelude has made that name a macro.
        let is_identity = matches!(rest, [only] if only.text == name.text);
        if (is_identity || self.imposed.contains(&name.text)) && self.is_defined(name) {
            return Ok(());
        }
        let new = match trees(rest).next() {
            Some(list) if list.first.is("(") && !list.first.follows_space => {
                let is_closed = list.all.last().is_some_and(|last| last.is(")"));
                let parameters = parameter_names(list.inside)
                    .filter(|_| is_closed)
                    .ok_or_else(|| {
                        name.origin
                            .fault("write a macro's parameters as `(a, b)`, each name once")
                    })?;
                Macro {
                    parameters: Some(parameters),
                    body: rest[list.all.len()..].to_vec(),
                }
            }
            _ => Macro {
                parameters: None,
                body: rest.to_vec(),
            },
        };
        let differs = |old: &Rc<Macro>| {
            old.parameters != new.parameters || spelled(&old.body) != spelled(&new.body)
        };
        if self.defined.get(&name.text).is_some_and(differs) {
            let message = format!(
                "the macro `{}` is already defined; `#undef` it first",
                name.text
            );
            return Err(name.origin.fault(message));
        }
        self.insert(&name.text, new);
        Ok(())
    }

    pub fn undefine(&mut self, name: &str) {
        if let Some(old) = self.defined.remove(name) {
            self.fingerprint ^= old.fingerprint(name);
        }
    }

    pub fn is_defined(&self, name: &Token) -> bool {
        self.defined.contains_key(&name.text)
    }

    /// Expands the condition of an `#if`, where `defined NAME` comes first.
    pub fn expand_condition(&mut self, mut rest: &[Token]) -> Result<Vec<Token>, Fault> {
        let mut resolved = Vec::new();
        while let [first, tail @ ..] = rest {
            let (name, tail) = match tail {
                _ if !first.is("defined") => (None, tail),
                [open, name, close, tail @ ..] if open.is("(") && close.is(")") => {
                    (Some(name), tail)
                }
                [name, tail @ ..] if name.kind == Kind::Word => (Some(name), tail),
                _ => return Err(first.origin.fault("`defined` needs a name")),
            };
            resolved.push(match name {
                Some(name) => {
                    name.replaced(Kind::Number, if self.is_defined(name) { "1" } else { "0" })
                }
                None => first.clone(),
            });
            rest = tail;
        }
        self.expand(resolved)
    }

    pub fn expand(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>, Fault> {
        let mut output = Vec::with_capacity(tokens.len());
        let mut input: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        while let Some(token) = self.take(&mut input) {
            let definition = match self.defined.get(&token.text) {
                Some(definition) if !token.is_final => Rc::clone(definition),
                _ => {
                    output.push(self.numbered(token));
                    continue;
                }
            };
            let arguments = match &definition.parameters {
                None => Vec::new(),
                Some(parameters) if starts_call(&input) => {
                    self.arguments(&token, parameters.len(), &mut input)?
                }
                Some(_) => {
                    output.push(token);
                    continue;
                }
            };
            let replacement = self.substitute(&token, &definition, &arguments)?;
            self.expanding.insert(Rc::clone(&token.text));
            input.push(Pending::EndOf(token.text));
            input.extend(replacement.into_iter().rev().map(Pending::Token));
        }
        Ok(output)
    }

    fn numbered(&self, token: Token) -> Token {
        let number = match &*token.text {
            "__LINE__" => self.numbering.line(token.origin.line),
            "__FILE__" => self.numbering.file,
            _ => return token,
        };
        token.replaced(Kind::Number, &number.to_string())
    }

    fn take(&mut self, input: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match input.pop()? {
                Pending::EndOf(name) => drop(self.expanding.remove(&name)),
                Pending::Token(mut token) => {
                    token.is_final |= self.expanding.contains(&token.text);
                    return Some(token);
                }
            }
        }
    }

    /// Takes `(a, b)` off the input.
    fn arguments(
        &mut self,
        call: &Token,
        count: usize,
        input: &mut Vec<Pending>,
    ) -> Result<Vec<Vec<Token>>, Fault> {
        let fault = |problem: String| {
            call.origin
                .fault(format!("the macro `{}` {problem}", call.text))
        };
        let mut arguments = Vec::new();
        let mut argument = Vec::new();
        let mut depth = 0;
        self.take(input);
        loop {
            let token = self
                .take(input)
                .ok_or_else(|| fault("lacks its closing `)`".into()))?;
            match &*token.text {
                ")" if depth == 0 => break,
                "," if depth == 0 => arguments.push(std::mem::take(&mut argument)),
                _ => {
                    depth += i32::from(token.opens()) - i32::from(token.closes());
                    argument.push(token);
                }
            }
        }
        if count > 0 || !argument.is_empty() {
            arguments.push(argument);
        }
        if arguments.len() != count {
            return Err(fault(format!(
                "takes {count} arguments, not {}",
                arguments.len()
            )));
        }
        Ok(arguments)
    }

    /// The macro's body with its arguments filled in and each `a ## b` joined.
    fn substitute(
        &mut self,
        call: &Token,
        definition: &Macro,
        arguments: &[Vec<Token>],
    ) -> Result<Vec<Token>, Fault> {
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        let body = &definition.body;
        let is_paste = |index: Option<usize>| {
            index
                .and_then(|index| body.get(index))
                .is_some_and(|token| token.is("##"))
        };
        self.charge(call, body)?;
        let mut result: Vec<Token> = Vec::new();
        let mut operand_start = 0;
        for (index, token) in body.iter().enumerate().filter(|(_, token)| !token.is("##")) {
            let joins_left = is_paste(index.checked_sub(1));
            let mut piece = match parameters.iter().position(|name| *name == token.text) {
                Some(which) if joins_left || is_paste(Some(index + 1)) => arguments[which].clone(),
                Some(which) => self.expand_argument(call, &arguments[which])?,
                None => vec![Token {
                    origin: call.origin,
                    ..token.clone()
                }],
            };
            if !joins_left {
                operand_start = result.len();
            } else if let (Some(left), Some(right)) =
                (result[operand_start..].last(), piece.first_mut())
            {
                *right = paste(left, right)?;
                result.pop();
            }
            self.charge(call, &piece)?;
            result.append(&mut piece);
        }
        Ok(result)
    }

    fn expand_argument(&mut self, call: &Token, argument: &[Token]) -> Result<Vec<Token>, Fault> {
        if self.nesting == limits::NESTING {
            return Err(call.origin.fault(format!(
                "macro calls nest more than {} deep",
                limits::NESTING
            )));
        }
        self.charge(call, argument)?;
        self.nesting += 1;
        let expanded = self.expand(argument.to_vec());
        self.nesting -= 1;
        expanded
    }

    /// Thirty macros that each double the last would otherwise fill all memory.
    fn charge(&mut self, call: &Token, tokens: &[Token]) -> Result<(), Fault> {
        self.copied_bytes += tokens
            .iter()
            .map(|token| token.text.len() + 1)
            .sum::<usize>();
        if self.copied_bytes > limits::MACRO_BYTES {
            return Err(call.origin.fault(format!(
                "macros expand to more than {} bytes here; use a function or a loop",
                limits::MACRO_BYTES
            )));
        }
        Ok(())
    }
}

fn parameter_names(list: &[Token]) -> Option<Vec<Name>> {
    let mut names = Vec::new();
    for item in split_at_commas(list)
        .into_iter()
        .filter(|_| !list.is_empty())
    {
        match item {
            [name]
                if name.kind == Kind::Word
                    && !names.contains(&name.text)
                    && names.len() < limits::MACRO_PARAMETERS =>
            {
                names.push(Rc::clone(&name.text));
            }
            _ => return None,
        }
    }
    Some(names)
}

fn starts_call(input: &[Pending]) -> bool {
    let next = input.iter().rev().find_map(|pending| match pending {
        Pending::Token(token) => Some(token),
        Pending::EndOf(_) => None,
    });
    next.is_some_and(|token| token.is("("))
}

fn paste(left: &Token, right: &Token) -> Result<Token, Fault> {
    let text = format!("{}{}", left.text, right.text);
    match lexer::first_token(&text) {
        Some((kind, length)) if length == text.len() && kind != Kind::Comment => {
            Ok(left.replaced(kind, &text))
        }
        _ => Err(left.origin.fault(format!(
            "`##` cannot join `{}` and `{}` into one token",
            left.text, right.text
        ))),
    }
}
