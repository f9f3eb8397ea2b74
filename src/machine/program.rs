//! A loaded program: reading it, writing it, and what it may be run as.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use super::builtin::BuiltinSet;
use super::eval::{Code, Mode};
use super::syntax::{self, Site, Tree, Version};
use super::{Builtin, EvalError, MalformedScript, Term};
use crate::data::write_head;
use crate::types::{Language, Script};

/// From protocol 11, the most flat tags in a constant's type and the most fields in a `constr`.
const TYPE_TAG_LIMIT: usize = 32;
const FIELD_LIMIT: usize = 1024;

/// An Untyped Plutus Core program, ready to run. Clones share it, across threads too.
///
/// ```
/// use plutus_test::machine::Program;
/// use plutus_test::types::{Budget, Language, Params};
///
/// let double: Program = "(program 1.1.0 (lam x [(builtin addInteger) x x]))".parse()?;
/// let run = double.evaluate(&[21.into()], Language::V3, &Params::mainnet(), Budget::UNLIMITED);
/// assert_eq!(run.result, Ok(42.into()));
/// assert_eq!(run.budget.mem, 902);
/// # Ok::<(), plutus_test::machine::MalformedScript>(())
/// ```
#[derive(Clone)]
pub struct Program(Arc<Loaded>);

struct Loaded {
    tree: Tree,
    batched: OnceLock<Code>,
    stepped: OnceLock<Code>,
}

impl Program {
    fn new(tree: Tree) -> Self {
        Self(Arc::new(Loaded {
            tree,
            batched: OnceLock::new(),
            stepped: OnceLock::new(),
        }))
    }

    /// Reads the flat encoding.
    pub fn from_flat(flat: &[u8]) -> Result<Self, MalformedScript> {
        syntax::read_flat(flat).map(Self::new)
    }

    /// Reads flat inside one CBOR byte string, as in a blueprint's `compiledCode`.
    pub fn from_cbor(cbor: &[u8]) -> Result<Self, MalformedScript> {
        Self::from_wrapped(cbor, false)
    }

    pub(super) fn from_wrapped(
        cbor: &[u8],
        allow_remainder: bool,
    ) -> Result<Self, MalformedScript> {
        let mut decoder = minicbor::Decoder::new(cbor);
        let flat = (decoder.bytes())
            .map_err(|_| MalformedScript::new("the script is not one complete CBOR byte string"))?;
        let remainder = cbor.len() - decoder.position();
        if remainder > 0 && !allow_remainder {
            return Err(MalformedScript::new(format!(
                "{remainder} bytes follow the script"
            )));
        }
        Self::from_flat(flat)
    }

    /// The flat encoding. It fails only for a BLS12-381 constant, which exists in text alone.
    pub fn to_flat(&self) -> Result<Vec<u8>, MalformedScript> {
        syntax::write_flat(self.tree(), &[])
    }

    /// The script that a transaction would carry. It fails where [`to_flat`](Self::to_flat) does.
    pub fn to_script(&self, language: Language) -> Result<Script, MalformedScript> {
        Ok(wrap(&self.to_flat()?, language))
    }

    /// The terms, as they were written.
    pub(crate) fn tree(&self) -> &Tree {
        &self.0.tree
    }

    /// Whether it mentions the `trace` builtin.
    pub(crate) fn can_trace(&self) -> bool {
        self.tree().builtins.contains(Builtin::Trace)
    }

    /// The program with its arguments written in, for those that no run-time value stands for.
    pub(crate) fn applied_to(&self, arguments: &[Term]) -> Result<Self, MalformedScript> {
        let arguments: Vec<_> = arguments.iter().map(Term::to_string).collect();
        let (version, body) = (self.tree().version, self.tree().show(Site(0), usize::MAX));
        format!("(program {version} [{body} {}])", arguments.join(" ")).parse()
    }

    pub(super) fn code(&self, mode: Mode) -> &Code {
        let code = if mode == Mode::Batched {
            &self.0.batched
        } else {
            &self.0.stepped
        };
        code.get_or_init(|| Code::new(self.tree(), mode))
    }

    /// What the node checks before it accepts a transaction that carries the script.
    pub(super) fn check_available(
        &self,
        language: Language,
        protocol: u32,
    ) -> Result<(), MalformedScript> {
        let tree = self.tree();
        let cause = if let Some(builtin) = tree
            .builtins
            .first_outside(BuiltinSet::available(language, protocol))
        {
            format!("{builtin} is not available to {language} at protocol version {protocol}")
        } else if protocol >= 11 && tree.longest_type() > TYPE_TAG_LIMIT {
            format!(
                "a constant's type has {} tags, over the limit of {TYPE_TAG_LIMIT}",
                tree.longest_type()
            )
        } else if protocol >= 11 && tree.most_fields > FIELD_LIMIT {
            format!(
                "a constr has {} fields, over the limit of {FIELD_LIMIT}",
                tree.most_fields
            )
        } else {
            return Ok(());
        };
        Err(MalformedScript::new(cause))
    }

    /// What the node checks when it is about to run the script.
    pub(super) fn check_runnable(
        &self,
        language: Language,
        protocol: u32,
    ) -> Result<(), EvalError> {
        self.check_available(language, protocol)?;
        let version = self.tree().version;
        let has_sums = language == Language::V3 || protocol >= 11;
        if version != Version::PLAIN && !(version == Version::SUMS && has_sums) {
            return Err(EvalError::Unrunnable(format!(
                "Plutus Core {version} is not available to {language} at protocol version {protocol}"
            )));
        }
        if self.tree().is_open {
            return Err(EvalError::Unrunnable(
                "the script has a variable that nothing binds".into(),
            ));
        }
        Ok(())
    }
}

pub(super) fn wrap(flat: &[u8], language: Language) -> Script {
    let mut cbor = Vec::with_capacity(flat.len() + 9);
    write_head(&mut cbor, 2, flat.len() as u64);
    cbor.extend_from_slice(flat);
    Script::plutus(language, cbor)
}

impl FromStr for Program {
    type Err = MalformedScript;

    /// Reads the text syntax.
    fn from_str(text: &str) -> Result<Self, MalformedScript> {
        syntax::parse_program(text).map(Self::new)
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "(program {} {})",
            self.tree().version,
            self.tree().show(Site(0), usize::MAX)
        )
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "(program {} {})",
            self.tree().version,
            self.tree().show(Site(0), 200)
        )
    }
}
