//! Joins the compiled methods with their records.

use foldhash::HashMap;

use crate::cache::class::{Declaration, Names};
use crate::cache::code::CompiledMethod;
use crate::cache::error::Decoded;
use crate::cache::raw::{Address, Objects};
use crate::training::{Counts, Dependencies, LevelSet, Method, StoredCode};

/// The stored code, by the address of its Method.
pub(crate) struct CodeByMethod(HashMap<Address, Vec<StoredCode>>);

impl CodeByMethod {
    pub fn new(compiled: &[CompiledMethod]) -> Self {
        let mut code = HashMap::<_, Vec<_>>::default();
        compiled.iter().for_each(|it| code.entry(it.method).or_default().push(it.code));
        code.values_mut().for_each(|it| it.sort_by_key(|it| it.level));
        Self(code)
    }

    /// `None` if no method has any.
    pub fn of(&self, method: Address) -> Option<Box<[StoredCode]>> {
        (!self.0.is_empty()).then(|| self.0.get(&method).map_or(&[][..], Vec::as_slice).into())
    }

    /// Those of its methods that are not among the trained ones. `holders` has the Method of each of those.
    pub fn without_record(
        &self,
        objects: &Objects<'_>,
        holders: impl Iterator<Item = Decoded<Address>>,
        trained: &[Method],
        has_counts: bool,
    ) -> Decoded<Vec<Method>> {
        if trained.iter().filter(|it| !it.stored_levels().is_empty()).count() == self.0.len() {
            return Ok(Vec::new());
        }
        let mut left = self.0.clone();
        for holder in holders {
            left.remove(&holder?);
        }
        let mut left = Vec::from_iter(left);
        left.sort_unstable_by_key(|&(address, _)| address);
        let names = &mut Names::new(objects, false);
        let read = |(address, stored_code): (_, Vec<_>)| {
            let declaration = Declaration::at(objects, address)?;
            let ((name, loader), code) = (names.method(&declaration)?, declaration.code(objects)?);
            Ok(Method {
                traits: declaration.traits(objects, &code, &name)?,
                name,
                loader,
                bytecode_size: code.size(),
                levels_seen: LevelSet::default(),
                slots: [None; 4],
                counts: has_counts.then(Counts::default),
                profile_counts: None,
                inline_sizes: Vec::new(),
                inline_size_count: None,
                dependencies: Dependencies::new(),
                profile: None,
                stored_code: Some(stored_code.into()),
            })
        };
        let mut methods = left.into_iter().map(read).collect::<Decoded<Vec<_>>>()?;
        methods.sort_by(Method::by_identity);
        Ok(methods)
    }
}
