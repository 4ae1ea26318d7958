//! Replays C2's inlining decisions for one compile, from the stored profiles and sizes.
//!
//! The node costs are a least-squares fit to the node counts that `-XX:+LogCompilation` prints.

use foldhash::{HashMap, HashSet};

use super::program::{Binding, Edge, MethodId, Program};
use crate::training::{Call, Invoke, Level};

const MAX_INLINE_LEVEL: usize = 15;
/// C2 inlines a method into itself once.
const MAX_COPIES_ON_STACK: usize = 2;

const NODES_PER_TEN_INSTRUCTIONS: u64 = 37;
const NODES_PER_INLINED_METHOD: u64 = 16;
const NODES_PER_CALL: u64 = 28;
/// A handle's target is not in the cache, so its whole chain of inlined methods is one figure.
const NODES_PER_MEMORY_ACCESS: u64 = 590;
const NODES_PER_OTHER_HANDLE: u64 = 118;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Size {
    pub nodes: u64,
    pub bytecodes: u64,
}

pub(super) struct InlineTree<'t> {
    pub root: MethodId,
    /// At the end of parsing.
    pub size: Size,
    /// Each method that the heuristics let in, with the first call that brought it in.
    pub inlined: HashMap<MethodId, InlinedCall<'t>>,
    /// Calls that the heuristics allow, and that come after the budget is spent.
    pub over_budget: Vec<InlinedCall<'t>>,
}

#[derive(Clone, Copy)]
pub(super) struct InlinedCall<'t> {
    pub caller: MethodId,
    pub call: &'t Call,
    pub callee: MethodId,
    pub frequency: f64,
}

impl<'t> InlineTree<'t> {
    /// One for each method's last C2 compile.
    pub fn of_each_c2_compile(program: &Program<'t>) -> Vec<Self> {
        let roots =
            program.in_c2_code().filter(|(_, method)| method.highest_top_level() == Level::C2);
        roots.map(|(root, _)| Self::grow(program, root, 0)).collect()
    }

    /// `extra_percent` raises both limits.
    pub fn grow(program: &Program<'t>, root: MethodId, extra_percent: u64) -> Self {
        let raised = |limit: u32| u64::from(limit) * (100 + extra_percent) / 100;
        let sizes = program.method(root).inline_sizes.iter();
        let mut grower = Grower {
            program,
            considered: sizes
                .filter_map(|entry| Some((program.find(entry.callee.as_ref()?)?, entry.size)))
                .collect(),
            limit: Size {
                nodes: raised(program.thresholds.node_count_inlining_cutoff),
                bytecodes: raised(program.thresholds.desired_method_limit),
            },
            stack: Vec::new(),
            refused: HashSet::default(),
            tree: Self {
                root,
                size: Size::default(),
                inlined: HashMap::default(),
                over_budget: Vec::new(),
            },
        };
        grower.parse(root);
        grower.tree
    }
}

struct Grower<'p, 't> {
    program: &'p Program<'t>,
    /// The callees that the real compile asked about, with the sizes that it was told.
    considered: HashMap<MethodId, u32>,
    limit: Size,
    stack: Vec<MethodId>,
    refused: HashSet<(MethodId, u16)>,
    tree: InlineTree<'t>,
}

impl<'t> Grower<'_, 't> {
    fn parse(&mut self, id: MethodId) {
        let method = self.program.method(id);
        // Without a profile, all of it is parsed, and an instruction averages two bytes.
        let instructions = match &method.profile {
            Some(profile) if self.program.is_mature(method) => u64::from(profile.live_instructions),
            _ => u64::from(method.bytecode_size) / 2,
        };
        self.tree.size.nodes += NODES_PER_INLINED_METHOD;
        // C2 counts a forced method as one byte.
        self.tree.size.bytecodes +=
            if method.traits.force_inline { 1 } else { method.bytecode_size.into() };

        self.stack.push(id);
        let edges = self.program.calls(id);
        // Its own nodes are spread among its calls, since the budget is tested at each.
        let share = instructions * NODES_PER_TEN_INSTRUCTIONS / 10 / (edges.len() as u64 + 1);
        for edge in edges.iter().take_while(|_| self.program.effort().spend(4)) {
            self.tree.size.nodes += share;
            self.call(id, edge);
        }
        self.tree.size.nodes += share;
        self.stack.pop();
    }

    fn call(&mut self, caller: MethodId, edge: &Edge<'t>) {
        let is_mature = self.program.is_mature(self.program.method(caller));
        let targets = match edge.binding {
            Binding::Fixed(target) => [target, None],
            Binding::Predicted(targets) if is_mature => targets,
            Binding::Predicted(_) | Binding::Dispatched => [None, None],
            Binding::Unknown => {
                let is_memory_access = edge.call.invoke == Invoke::Handle
                    && edge.call.callee.descriptor().contains("MemorySegment");
                self.tree.size.nodes +=
                    if is_memory_access { NODES_PER_MEMORY_ACCESS } else { NODES_PER_OTHER_HANDLE };
                return;
            }
        };
        let mut is_inlined = false;
        for callee in targets.into_iter().flatten() {
            is_inlined |= self.inline(
                InlinedCall { caller, call: edge.call, callee, frequency: edge.frequency },
                is_mature,
            );
        }
        if !is_inlined {
            self.tree.size.nodes += NODES_PER_CALL;
        }
    }

    fn inline(&mut self, call: InlinedCall<'t>, is_mature: bool) -> bool {
        let (program, callee) = (self.program, self.program.method(call.callee));
        let is_forced = callee.traits.force_inline;
        // C2 asks about every callee that it might inline, unless it must.
        let Some(code_size) = self.considered.get(&call.callee).copied().or(is_forced.then_some(0))
        else {
            return false;
        };
        let copies = self.stack.iter().filter(|&&id| id == call.callee).count();
        let inlined_caller = (self.stack.len() > 1).then(|| program.method(call.caller));
        if !program.would_inline(
            inlined_caller,
            callee,
            is_mature.then_some(call.frequency),
            code_size,
        ) || inlined_caller.is_some()
            && program.is_exception_method(callee, Some(program.method(self.tree.root)))
            || copies >= MAX_COPIES_ON_STACK
            || self.stack.len() > MAX_INLINE_LEVEL
        {
            return false;
        }

        let is_over = self.tree.size.bytecodes + u64::from(callee.bytecode_size)
            >= self.limit.bytecodes
            || self.tree.size.nodes > self.limit.nodes
                && callee.bytecode_size > program.thresholds.max_trivial_size;
        if is_over {
            // A forced callee is only put off until the graph has been cleaned up.
            if !is_forced && self.refused.insert((call.caller, call.call.bci)) {
                // A report prints both names.
                program
                    .effort()
                    .spend(program.method(call.caller).name().len() + callee.name().len());
                self.tree.over_budget.push(call);
            }
            return is_forced;
        }
        if !callee.is_in_c2_code() {
            return false;
        }
        if !is_forced {
            self.tree.inlined.entry(call.callee).or_insert(call);
        }
        self.parse(call.callee);
        true
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::training::{Thresholds, Training};

    /// A method of 20 bytecodes that calls each callee on every invocation.
    fn method(name: &str, callees: &[&str]) -> Value {
        let call = |(callee, bci)| json!({"bci": bci, "invoke": "static", "callee": format!("A::{callee}()V"), "count": 5000});
        json!({"method": format!("A::{name}()V"), "highest_level": 4, "bytecode_size": 20, "invocations": 5000,
               "profile": {"calls": callees.iter().zip(0..).map(call).collect::<Vec<_>>()}})
    }

    /// Compiles the first method, which saw these sizes. Returns the callees that were inlined, those
    /// over the budget, and the bytecodes that were parsed.
    fn grow(
        mut methods: Vec<Value>,
        sizes: &[(&str, u32)],
        limits: Thresholds,
    ) -> (String, String, u64) {
        let size = |&(callee, size)| json!({"callee": format!("A::{callee}()V"), "size": size});
        methods[0]["highest_top_level"] = 4.into();
        methods[0]["inline_sizes"] = sizes.iter().map(size).collect();
        let snapshot = json!({"format_version": 1, "methods": methods}).to_string();
        let training = Training::from_snapshot(&snapshot).unwrap();
        let program = Program::new(&training, limits);
        let tree = &InlineTree::of_each_c2_compile(&program)[0];
        let names = |calls: Vec<&InlinedCall<'_>>| {
            let mut names: Vec<_> =
                calls.iter().map(|it| program.method(it.callee).name.simple_name()).collect();
            names.sort_unstable();
            names.join(" ")
        };
        (
            names(tree.inlined.values().collect()),
            names(tree.over_budget.iter().collect()),
            tree.size.bytecodes,
        )
    }

    #[test]
    fn inlines_only_what_the_compile_asked_about_and_found_small() {
        let callees = ["small", "big", "unasked"];
        let methods =
            [method("root", &callees)].into_iter().chain(callees.map(|name| method(name, &[])));
        let tree =
            grow(methods.collect(), &[("small", 2500), ("big", 2501)], Thresholds::default());
        assert_eq!(tree, ("small".into(), String::new(), 40));
    }

    #[test]
    fn the_budget_is_spent_depth_first() {
        let methods = vec![
            method("root", &["a", "c"]),
            method("a", &["b"]),
            method("b", &[]),
            method("c", &[]),
        ];
        let limits = Thresholds::default().with_desired_method_limit(70);
        assert_eq!(
            grow(methods, &[("a", 0), ("b", 0), ("c", 0)], limits),
            ("a b".into(), "c".into(), 60)
        );
    }

    #[test]
    fn a_method_is_inlined_into_itself_once() {
        let tree = grow(vec![method("root", &["root"])], &[("root", 0)], Thresholds::default());
        assert_eq!(tree, ("root".into(), String::new(), 40));
    }

    /// Whether C2 inlines a callee of 100 bytecodes, at a site that one call in ten reaches, in the root or below it.
    fn inlines(callee: &str, throws: u16, is_below_root: bool) -> bool {
        let site =
            json!({"calls": [{"bci": 0, "invoke": "static", "callee": callee, "count": 500}]});
        let mut methods = vec![method("root", &["middle"]), method("middle", &[])];
        methods[usize::from(is_below_root)]["profile"] = site;
        methods.push(json!({"method": callee, "highest_level": 4, "bytecode_size": 100, "profile": {"throws": throws}}));
        methods[0]["highest_top_level"] = 4.into();
        methods[0]["inline_sizes"] =
            json!([{"callee": "A::middle()V", "size": 0}, {"callee": callee, "size": 0}]);
        let classes = json!([
            {"class": "java.lang.Throwable"}, {"class": "Failure", "extends": "java.lang.Throwable"},
            {"class": "java.util.Iterator", "kind": "interface"}, {"class": "a.Cursor", "implements": ["java.util.Iterator"]},
            {"class": "a.NoIterator"},
        ]);
        let snapshot = json!({"format_version": 1, "methods": methods, "classes": classes});
        let training = Training::from_snapshot(&snapshot.to_string()).unwrap();
        let program = Program::new(&training, Thresholds::default());
        InlineTree::of_each_c2_compile(&program)[0]
            .inlined
            .keys()
            .any(|&id| program.method(id).name() == callee)
    }

    #[test]
    fn an_iterator_is_told_by_its_type_and_not_by_its_name() {
        assert!(
            inlines("A::open()La/Cursor;", 0, false)
                && inlines("A::open()Ljava/util/Iterator;", 0, false)
        );
        assert!(!inlines("A::open()La/NoIterator;", 0, false));
    }

    #[test]
    fn a_callee_with_many_throws_is_inlined_at_a_rare_site() {
        assert!(inlines("A::parse()V", 51, false) && !inlines("A::parse()V", 50, false));
    }

    #[test]
    fn a_method_of_an_exception_is_inlined_only_into_the_root() {
        assert!(inlines("Failure::<init>()V", 0, false) && inlines("A::<init>()V", 0, true));
        assert!(!inlines("Failure::<init>()V", 0, true));
    }
}
