//! Argument binding for calls whose shape is known at compile time.
//!
//! The runtime's `sp_bind` is the general form. Whatever would raise, or is
//! too unusual to be worth a plan, gets none here and is left to it.

use spinel_frontend::hir::Params;
use spinel_frontend::names::Name;

/// The arguments of a call with no splat.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Arguments<T> {
    pub positional: Vec<T>,
    pub keywords: Vec<(Name, T)>,
}

impl<T> Default for Arguments<T> {
    fn default() -> Self {
        Arguments { positional: Vec::new(), keywords: Vec::new() }
    }
}

impl<T> Arguments<T> {
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, value)| value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.positional.iter_mut().chain(self.keywords.iter_mut().map(|(_, value)| value))
    }

    /// The sole argument, if there is one and it is positional.
    pub fn lone(&self) -> Option<&T> {
        self.positional.first().filter(|_| self.positional.len() == 1 && self.keywords.is_empty())
    }
}

/// Where a parameter's value comes from.
#[derive(Clone, PartialEq, Debug)]
pub enum Source<T> {
    Argument(T),
    Nil,
    Undefined,
    Array(Vec<Source<T>>),
    Hash(Vec<(Name, T)>),
    /// An element of the lone argument, destructured.
    Element(usize),
}

pub struct Plan<T> {
    /// In the order of `Params::slots`.
    pub slots: Vec<Source<T>>,
    pub forwarded: Arguments<T>,
}

/// Methods and lambdas are `strict`; procs drop, pad and spread their arguments.
pub fn plan<T: Copy>(params: &Params, args: &Arguments<T>, strict: bool) -> Option<Plan<T>> {
    if params.forwards {
        let (required, rest) = args.positional.split_at_checked(params.required.len())?;
        let slots = required.iter().copied().map(Source::Argument).collect();
        let forwarded = Arguments { positional: rest.to_vec(), keywords: args.keywords.clone() };
        return Some(Plan { slots, forwarded });
    }

    let takes_keywords = !params.keywords.is_empty() || params.keyword_rest.is_some();
    let mut given: Vec<_> = args.positional.iter().copied().map(Source::Argument).collect();
    if !takes_keywords && !args.keywords.is_empty() {
        if params.refuses_keywords {
            return None;
        }
        given.push(Source::Hash(args.keywords.clone()));
    }

    let mut slots = if params.packs {
        vec![pack(given)]
    } else if !strict && params.spreads && given.len() == 1 {
        let only_required = params.slots().count() == params.required.len();
        args.lone().filter(|_| only_required)?;
        (0..params.required.len()).map(Source::Element).collect()
    } else {
        bind_positional(params, given, strict)?
    };
    if takes_keywords {
        slots.extend(bind_keywords(params, &args.keywords)?);
    }
    Some(Plan { slots, forwarded: Arguments::default() })
}

fn pack<T>(mut given: Vec<Source<T>>) -> Source<T> {
    if given.len() > 1 { Source::Array(given) } else { given.pop().unwrap_or(Source::Nil) }
}

fn bind_positional<T: Copy>(
    params: &Params,
    mut given: Vec<Source<T>>,
    strict: bool,
) -> Option<Vec<Source<T>>> {
    let least = params.required.len() + params.post.len();
    let most = if params.rest.is_some() { usize::MAX } else { least + params.optional.len() };
    let count = given.len().clamp(least, most);
    if strict && count != given.len() {
        return None;
    }
    given.resize(count, Source::Nil);

    let post = given.split_off(count - params.post.len());
    let leading = params.required.len() + params.optional.len();
    let rest = given.split_off(leading.min(given.len()));
    given.resize(leading, Source::Undefined);
    given.extend(params.rest.map(|_| Source::Array(rest)));
    given.extend(post);
    Some(given)
}

fn bind_keywords<T: Copy>(params: &Params, given: &[(Name, T)]) -> Option<Vec<Source<T>>> {
    let mut unused = given.to_vec();
    let mut slots = Vec::new();
    for keyword in &params.keywords {
        match unused.iter().position(|(name, _)| *name == keyword.name) {
            Some(index) => slots.push(Source::Argument(unused.remove(index).1)),
            None if keyword.required => return None,
            None => slots.push(Source::Undefined),
        }
    }
    match params.keyword_rest {
        Some(_) => slots.push(Source::Hash(unused)),
        None if unused.is_empty() => {}
        None => return None,
    }
    Some(slots)
}
