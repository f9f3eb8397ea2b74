//! Conversions into a blueprint's own copies of the ledger's types.

use plutus_test_cip57::{SchemaId, Schemas, Shape};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::plan::Plan;

/// The shape of a ledger type as `Data`.
enum Pattern {
    Integer,
    Bytes,
    /// The fields of each constructor, by index.
    Sum(&'static [&'static [Pattern]]),
}

use Pattern::{Bytes, Integer, Sum};

const OUT_REF: Pattern = Sum(&[&[Bytes, Integer]]);
const LEGACY_OUT_REF: Pattern = Sum(&[&[Sum(&[&[Bytes]]), Integer]]);
const CREDENTIAL: Pattern = Sum(&[&[Bytes], &[Bytes]]);
const STAKE: Pattern = Sum(&[&[CREDENTIAL], &[Integer, Integer, Integer]]);
const ADDRESS: Pattern = Sum(&[&[CREDENTIAL, Sum(&[&[STAKE], &[]])]]);

impl Pattern {
    fn matches(&self, schemas: &Schemas, id: SchemaId) -> bool {
        match (self, &schemas[id].shape) {
            (Integer, Shape::Integer(_)) | (Bytes, Shape::Bytes(_)) => true,
            (Sum(patterns), Shape::Sum(sum)) if patterns.len() == sum.len() => {
                sum.iter().all(|one| {
                    let wanted = usize::try_from(one.index)
                        .ok()
                        .and_then(|index| patterns.get(index));
                    wanted.is_some_and(|wanted| {
                        let mut both = wanted.iter().zip(&*one.fields);
                        wanted.len() == one.fields.len()
                            && both.all(|(pattern, field)| pattern.matches(schemas, field.schema))
                    })
                })
            }
            _ => false,
        }
    }
}

/// `From` implementations, if the type has the shape of a ledger type. The simplest shapes are
/// common by chance, so their names must agree too.
pub(super) fn from_ledger_types(plan: &Plan, id: SchemaId, name: &Ident) -> TokenStream {
    let title = name.to_string().to_lowercase();
    let is = |pattern: &Pattern, words: &[&str]| {
        pattern.matches(plan.schemas, id) && words.iter().any(|word| title.contains(word))
    };
    let ours = quote!(::plutus_test::types);
    let references = ["outref", "outputref", "utxo", "txin"];
    let key = [quote!(#ours::Key), quote!(&#ours::Key)];
    let (sources, value) = if is(&OUT_REF, &references) {
        (vec![quote!(#ours::OutRef)], quote!(value))
    } else if is(&LEGACY_OUT_REF, &references) {
        (
            vec![quote!(#ours::OutRef)],
            quote!(::plutus_test::context::LegacyOutRef(value)),
        )
    } else if is(&CREDENTIAL, &["cred"]) {
        (
            [&[quote!(#ours::Credential)][..], &key].concat(),
            quote!(#ours::Credential::from(value)),
        )
    } else if is(&STAKE, &[""]) {
        let stake = quote!(#ours::Stake::Credential(#ours::Credential::from(value)));
        ([&[quote!(#ours::Credential)][..], &key].concat(), stake)
    } else if is(&ADDRESS, &[""]) {
        let addresses = [quote!(#ours::Address), quote!(&#ours::Address)];
        (
            [addresses, key].concat(),
            quote!(#ours::Address::from(value)),
        )
    } else {
        return TokenStream::new();
    };
    let convert = |source| {
        quote! {
            impl ::core::convert::From<#source> for #name {
                #[track_caller]
                fn from(value: #source) -> Self {
                    ::plutus_test::__private::convert(&#value)
                }
            }
        }
    };
    sources.iter().map(convert).collect()
}
