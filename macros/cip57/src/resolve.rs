//! Following references, refusing empty cycles and turning unions of constructors into sums.

use std::collections::HashSet;

use crate::schema::{Constructor, Node, SchemaId, Schemas, Shape};

/// How many references and applicators may lie between one level of data and the next.
const MAX_INDIRECTION: usize = 32;

#[derive(Clone, Copy)]
enum Progress {
    Waiting,
    Started,
    /// With the longest chain of indirections below it.
    Done(usize),
}

struct Resolver {
    schemas: Schemas,
    progress: Vec<Progress>,
}

/// On failure, gives the schema at fault and the cause.
pub(crate) fn resolve(nodes: Vec<Node>) -> Result<Schemas, (SchemaId, String)> {
    let progress = vec![Progress::Waiting; nodes.len()];
    let targets = (0..nodes.len()).map(SchemaId).collect();
    let mut resolver = Resolver {
        schemas: Schemas { nodes, targets },
        progress,
    };
    for id in resolver.schemas.ids() {
        resolver.visit(id, 0).map_err(|cause| (id, cause))?;
    }
    Ok(resolver.schemas)
}

impl Resolver {
    fn visit(&mut self, id: SchemaId, depth: usize) -> Result<usize, String> {
        let too_long = || {
            format!(
                "it goes through more than {MAX_INDIRECTION} references and applicators in a row"
            )
        };
        match self.progress[id.0] {
            Progress::Done(height) => return Ok(height),
            Progress::Started => {
                return Err(
                    "its references form a cycle that never reaches a constructor, \
                            list or map, so it describes no data"
                        .to_owned(),
                );
            }
            Progress::Waiting if depth > MAX_INDIRECTION => return Err(too_long()),
            Progress::Waiting => self.progress[id.0] = Progress::Started,
        }
        let same_level = match &self.schemas.nodes[id.0].shape {
            Shape::Union { options: ids, .. } | Shape::All(ids) => ids.clone(),
            Shape::Not(id) => vec![*id],
            _ => Vec::new(),
        };
        let mut height = 0;
        for next in same_level {
            height = height.max(self.visit(next, depth + 1)? + 1);
        }
        if height > MAX_INDIRECTION {
            return Err(too_long());
        }
        self.simplify(id);
        self.progress[id.0] = Progress::Done(height);
        Ok(height)
    }

    fn simplify(&mut self, id: SchemaId) {
        let schemas = &mut self.schemas;
        if let Shape::Union { options, .. } = &schemas.nodes[id.0].shape
            && let Some(constructors) = as_sum(schemas, options)
        {
            schemas.nodes[id.0].shape = Shape::Sum(constructors);
        }
        if let Shape::Union { options: ids, .. } | Shape::All(ids) = &schemas.nodes[id.0].shape
            && let [only] = ids[..]
        {
            schemas.targets[id.0] = schemas.resolve(only);
        }
    }
}

/// The options as constructors, if each is one and their indices differ.
fn as_sum(schemas: &Schemas, options: &[SchemaId]) -> Option<Vec<Constructor>> {
    let mut indices = HashSet::new();
    let mut constructors = Vec::new();
    for &option in options {
        let node = &schemas[option];
        let Shape::Sum(sum) = &node.shape else {
            return None;
        };
        let [constructor] = &sum[..] else { return None };
        if !indices.insert(constructor.index) {
            return None;
        }
        let name = constructor.name.clone().or_else(|| node.name.clone());
        constructors.push(Constructor {
            name,
            ..constructor.clone()
        });
    }
    // Plinth titles every constructor after its type, and leaves the real name in a comment.
    let mut names = HashSet::new();
    if !constructors
        .iter()
        .all(|one| one.name.as_ref().is_none_or(|name| names.insert(name)))
    {
        constructors
            .iter_mut()
            .for_each(|constructor| constructor.name = None);
    }
    if constructors.len() > 1 && constructors.iter().all(|one| one.name.is_none()) {
        let mut words = HashSet::new();
        let is_word = |text: &String| text.chars().all(|c| c.is_alphanumeric() || c == '_');
        if constructors.iter().all(|one| {
            one.description
                .as_ref()
                .is_some_and(|text| is_word(text) && words.insert(text))
        }) {
            constructors
                .iter_mut()
                .for_each(|one| one.name = one.description.take());
        }
    }
    Some(constructors)
}
