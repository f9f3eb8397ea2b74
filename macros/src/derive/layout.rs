//! How a type's definition and its `#[data(..)]` attributes decide its encoding.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, DeriveInput, Error, Fields, Ident, LitInt};

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Constructor(u64),
    List,
    Transparent,
}

/// A struct, or one variant of an enum.
pub(super) struct Case<'a> {
    pub(super) name: &'a Ident,
    pub(super) is_variant: bool,
    pub(super) fields: &'a Fields,
    pub(super) encoding: Encoding,
}

impl Case<'_> {
    pub(super) fn path(&self) -> TokenStream {
        let name = self.name;
        if self.is_variant {
            quote!(Self::#name)
        } else {
            quote!(Self)
        }
    }
}

pub(super) fn cases(input: &DeriveInput) -> syn::Result<Vec<Case<'_>>> {
    let variants = match &input.data {
        syn::Data::Struct(data) => {
            return Ok(vec![case(&input.ident, &input.attrs, &data.fields, None)?]);
        }
        syn::Data::Enum(data) => &data.variants,
        syn::Data::Union(_) => {
            return Err(Error::new_spanned(
                &input.ident,
                "a union has no encoding as `Data`",
            ));
        }
    };
    refuse_attributes(
        &input.attrs,
        "on an enum, `#[data(..)]` goes on each variant",
    )?;
    let mut taken = HashMap::new();
    let mut cases = Vec::new();
    for (position, variant) in (0..).zip(variants) {
        let case = case(
            &variant.ident,
            &variant.attrs,
            &variant.fields,
            Some(position),
        )?;
        if let Some((_, value)) = &variant.discriminant
            && !variant.attrs.iter().any(is_ours)
        {
            let advice =
                "a discriminant does not set the constructor index; add `#[data(index = ..)]`";
            return Err(Error::new_spanned(value, advice));
        }
        if let Encoding::Constructor(index) = case.encoding
            && let Some(other) = taken.insert(index, case.name)
        {
            let problem = format!("`{other}` is already constructor {index}");
            return Err(Error::new_spanned(case.name, problem));
        }
        cases.push(case);
    }
    Ok(cases)
}

fn case<'a>(
    name: &'a Ident,
    attributes: &[Attribute],
    fields: &'a Fields,
    position: Option<u64>,
) -> syn::Result<Case<'a>> {
    for field in fields {
        refuse_attributes(
            &field.attrs,
            "`#[data(..)]` goes on a struct or a variant, not a field",
        )?;
    }
    let mut stated = None;
    for attribute in attributes.iter().filter(|attribute| is_ours(attribute)) {
        attribute.parse_nested_meta(|meta| {
            let encoding = if meta.path.is_ident("index") {
                Encoding::Constructor(meta.value()?.parse::<LitInt>()?.base10_parse()?)
            } else if meta.path.is_ident("list") {
                Encoding::List
            } else if !meta.path.is_ident("transparent") {
                return Err(meta.error("expected `index = N`, `list` or `transparent`"));
            } else if fields.len() == 1 {
                Encoding::Transparent
            } else {
                return Err(meta.error("`transparent` needs exactly one field"));
            };
            match stated.replace(encoding) {
                Some(_) => Err(meta.error("choose one of `index`, `list` and `transparent`")),
                None => Ok(()),
            }
        })?;
    }
    let encoding = stated.unwrap_or(Encoding::Constructor(position.unwrap_or(0)));
    Ok(Case {
        name,
        is_variant: position.is_some(),
        fields,
        encoding,
    })
}

fn is_ours(attribute: &Attribute) -> bool {
    attribute.path().is_ident("data")
}

fn refuse_attributes(attributes: &[Attribute], advice: &str) -> syn::Result<()> {
    let misplaced = attributes.iter().find(|attribute| is_ours(attribute));
    misplaced.map_or(Ok(()), |attribute| {
        Err(Error::new_spanned(attribute, advice))
    })
}
