//! The trained methods as a call graph: where C2 would send each profiled call.

use std::cell::{OnceCell, RefCell};

use foldhash::HashMap;

use super::effort::Effort;
use super::hierarchy::Hierarchy;
use crate::output::percent;
use crate::training::{
    Call, ClassName, Invoke, Loader, Method, MethodName, Thresholds, Training, has_mature_profile,
};

/// A callee that exceptions left more often than this is inlined up to `INLINE_THROW_MAX_SIZE` at any site.
const INLINE_THROW_COUNT: u16 = 50;
const INLINE_THROW_MAX_SIZE: u16 = 200;

pub(super) struct Program<'t> {
    pub thresholds: Thresholds,
    pub inline_small_code: u32,
    pub freq_inline_size: u16,
    pub hierarchy: Hierarchy<'t>,
    pub methods: &'t [Method],
    /// By class and selector.
    by_name: HashMap<(&'t str, &'t str), MethodId>,
    calls: Vec<OnceCell<Vec<Edge<'t>>>>,
    only_implementers: RefCell<HashMap<&'t MethodName, Option<&'t ClassName>>>,
    /// Whether a returned class, as a descriptor spells it, is an Iterator.
    iterators: RefCell<HashMap<Box<str>, bool>>,
}

/// A position in the run's list of methods.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct MethodId(usize);

/// A call that ran in training.
pub(super) struct Edge<'t> {
    pub call: &'t Call,
    pub binding: Binding,
    /// Calls for each invocation of the caller.
    pub frequency: f64,
}

/// How C2 finds a call's target. A target without a training record is `None`.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    /// The bytecode or the class hierarchy leaves one.
    Fixed(Option<MethodId>),
    /// A mature profile lets C2 bet on one or two receivers.
    Predicted([Option<MethodId>; 2]),
    /// The call stays virtual.
    Dispatched,
    /// A method handle's target is not in the cache.
    Unknown,
}

impl<'t> Program<'t> {
    pub fn new(training: &'t Training, thresholds: Thresholds) -> Self {
        let methods = &training.methods[..];
        // In reverse, so that of two methods with one name the custom loader's gives way.
        let names = methods
            .iter()
            .enumerate()
            .rev()
            .map(|(index, method)| (method.name.class_and_selector(), MethodId(index)));
        Self {
            thresholds,
            inline_small_code: thresholds.inline_small_code(training),
            freq_inline_size: thresholds.freq_inline_size(training),
            hierarchy: Hierarchy::new(&training.classes, Effort::for_run(training)),
            methods,
            by_name: names.collect(),
            calls: methods.iter().map(|_| OnceCell::new()).collect(),
            only_implementers: RefCell::default(),
            iterators: RefCell::default(),
        }
    }

    pub fn effort(&self) -> &Effort {
        &self.hierarchy.effort
    }

    pub fn method(&self, id: MethodId) -> &'t Method {
        &self.methods[id.0]
    }

    pub fn find(&self, name: &MethodName) -> Option<MethodId> {
        self.by_name.get(&name.class_and_selector()).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = (MethodId, &'t Method)> + use<'t> {
        (0..).map(MethodId).zip(self.methods)
    }

    pub fn in_c2_code(&self) -> impl Iterator<Item = (MethodId, &'t Method)> + use<'t> {
        self.all().filter(|(_, method)| method.is_in_c2_code())
    }

    pub fn is_mature(&self, method: &Method) -> bool {
        has_mature_profile(method, &self.thresholds)
    }

    pub fn calls(&self, caller: MethodId) -> &[Edge<'t>] {
        self.calls[caller.0].get_or_init(|| {
            let method = self.method(caller);
            let calls = method.profile.iter().flat_map(|profile| &profile.calls);
            let edge = |call: &'t Call| {
                let frequency = frequency(method, call);
                (frequency > 0.0).then(|| Edge { call, binding: self.bind(call), frequency })
            };
            calls.filter_map(edge).collect()
        })
    }

    fn bind(&self, call: &'t Call) -> Binding {
        let (class, selector) = call.callee.class_and_selector();
        let in_class = |class: &str| self.by_name.get(&(class, selector)).copied();
        let target = |class: &str| {
            in_class(self.hierarchy.implementer(class, selector).map_or(class, ClassName::as_str))
        };
        let may_be_bound = match call.invoke {
            Invoke::Dynamic | Invoke::Handle => return Binding::Unknown,
            Invoke::Static | Invoke::Special => return Binding::Fixed(target(class)),
            Invoke::Virtual => true,
            // A lambda is an implementor that the cache does not list.
            Invoke::Interface => {
                self.hierarchy.has_one_implementor(class) && call.removed_calls.is_none()
            }
        };
        if may_be_bound {
            let mut known = self.only_implementers.borrow_mut();
            if let Some(only) = known
                .entry(&call.callee)
                .or_insert_with(|| self.hierarchy.only_implementer(class, selector))
            {
                return Binding::Fixed(in_class(only.as_str()));
            }
        }
        let major_percent = f64::from(self.thresholds.type_profile_major_receiver_percent);
        match &call.receivers[..] {
            [first, second] if call.count == 0 => {
                Binding::Predicted([first, second].map(|row| target(row.class.as_str())))
            }
            [first, rest @ ..]
                if rest.is_empty()
                    || percent(first.count.into(), call.total()) >= major_percent =>
            {
                Binding::Predicted([target(first.class.as_str()), None])
            }
            _ => Binding::Dispatched,
        }
    }

    /// Constructors, boxing methods and those that return an Iterator count as frequent at any site.
    fn helps_escape_analysis(&self, method: &Method) -> bool {
        let returned = method
            .name
            .descriptor()
            .rsplit_once(")L")
            .and_then(|(_, class)| class.strip_suffix(';'));
        is_constructor(method)
            || method.loader == Loader::Boot
                && method.traits.is_intrinsic
                && method.name().contains("::valueOf(")
            || returned.is_some_and(|class| {
                let mut known = self.iterators.borrow_mut();
                *known.entry(class.into()).or_insert_with(|| {
                    self.hierarchy.is_subtype(&class.replace('/', "."), "java.util.Iterator")
                })
            })
    }

    /// C2 inlines a method of an exception only into the root, unless the root is an exception's too.
    pub fn is_exception_method(&self, callee: &Method, root: Option<&Method>) -> bool {
        let is_of_exception = |method: &Method| {
            self.hierarchy.is_subclass(method.name.class(), "java.lang.Throwable")
        };
        !callee.traits.force_inline && is_of_exception(callee) && !root.is_some_and(is_of_exception)
    }

    /// Whether C2's size and frequency rules let a callee in. `inlined_caller` is `None` in the root,
    /// `frequency` where the caller's profile is immature, and `code_size` is that of the callee's own C2 code.
    pub fn would_inline(
        &self,
        inlined_caller: Option<&Method>,
        callee: &Method,
        frequency: Option<f64>,
        code_size: u32,
    ) -> bool {
        let limits = &self.thresholds;
        let is_frequent = frequency.is_some_and(|frequency| limits.is_frequent(frequency));
        let builds_same_object = |caller: &Method| {
            is_constructor(caller)
                && self.hierarchy.is_subclass(caller.name.class(), callee.name.class())
        };
        let is_favoured =
            self.helps_escape_analysis(callee) || inlined_caller.is_some_and(builds_same_object);
        let throws_often =
            callee.profile.as_ref().is_some_and(|profile| profile.throws > INLINE_THROW_COUNT);
        let (max_bytecodes, max_code) =
            if throws_often && callee.bytecode_size < INLINE_THROW_MAX_SIZE {
                (INLINE_THROW_MAX_SIZE, self.inline_small_code)
            } else if is_favoured || is_frequent {
                (self.freq_inline_size, self.inline_small_code)
            } else {
                (limits.max_inline_size, self.inline_small_code / 4)
            };
        let is_worth_it = callee.bytecode_size <= limits.max_trivial_size
            || is_favoured
            || frequency.is_some_and(|frequency| frequency >= limits.min_inline_frequency_ratio);
        let traits = callee.traits;
        callee.has_code()
            && !traits.dont_inline
            && (traits.force_inline
                || is_worth_it && callee.bytecode_size <= max_bytecodes && code_size <= max_code)
    }
}

/// How often training made a call for each invocation of its caller, with the calls that were erased.
pub(super) fn frequency(caller: &Method, call: &Call) -> f64 {
    let invocations = caller.profile_counts.map_or(0, |counts| counts.invocations).max(1);
    (call.total() + u64::from(call.removed_calls.unwrap_or(0))) as f64 / f64::from(invocations)
}

fn is_constructor(method: &Method) -> bool {
    method.name.selector().starts_with("<init>")
}
