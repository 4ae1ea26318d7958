//! Runs a checked tree for one method, by the interpreter of the crate `cel`.

use std::sync::{Arc, LazyLock};

use cel::common::ast::Expr;
use cel::common::types::{CelBool, CelDouble, CelInt, CelList, CelNull, CelString, DOUBLE_TYPE};
use cel::common::value::{CowVal, Val};
use cel::context::VariableResolver;
use cel::{Context, Env, ExecutionError, IdedExpr};

use super::error::Mistake;
use super::parse::as_typed;
use super::type_check::{DIVIDE_DOUBLES, NodeId};
use super::variables::{NULLABLE, Value, Variable, Variables};
use crate::training::Method;

static FUNCTIONS: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut functions = Env::stdlib();
    functions
        .add_overload(DIVIDE_DOUBLES, DIVIDE_DOUBLES, vec![DOUBLE_TYPE, DOUBLE_TYPE], divide)
        .expect("CEL has no function of that name");
    Arc::new(functions)
});

fn divide<'b, 'v>(operands: Vec<CowVal<'b, 'v>>) -> Result<CowVal<'b, 'v>, ExecutionError> {
    let [dividend, divisor] =
        [0, 1].map(|at| operands[at].downcast_ref::<CelDouble>().map_or(0.0, |it| *it.inner()));
    if divisor == 0.0 {
        return Err(ExecutionError::DivisionByZero(dividend.into()));
    }
    Ok(CowVal::owned(CelDouble::from(dividend / divisor)))
}

pub(super) struct Evaluation<'a> {
    pub used: &'a [(&'static Variable, NodeId)],
    pub variables: &'a Variables<'a>,
    pub method: &'a Method,
}

impl VariableResolver for Evaluation<'_> {
    fn resolve<'b>(&'b self, name: &str) -> Option<CowVal<'b, 'b>> {
        let (variable, _) = self.used.iter().find(|(it, _)| it.name == as_typed(name))?;
        Some(match (variable.read)(self.variables, self.method) {
            Value::Null => CowVal::owned(CelNull),
            Value::Bool(it) => CowVal::owned(CelBool::from(it)),
            Value::Int(it) => CowVal::owned(CelInt::from(it)),
            Value::String(it) => CowVal::owned(CelString::from(it)),
            Value::Levels(levels) => {
                let numbers = levels.iter().map(|it| CelInt::from(i64::from(it.number())));
                let boxed = numbers.map(|it| Box::new(it) as Box<dyn Val>);
                CowVal::owned(CelList::from(Vec::from_iter(boxed)))
            }
        })
    }
}

impl Evaluation<'_> {
    /// Only a nullable variable has the value null, so no other result is.
    pub fn value(&self, tree: &IdedExpr) -> Result<cel::Value, (Mistake, NodeId)> {
        match self.run(tree) {
            Ok(cel::Value::Null) => Err(self.null_in(tree).expect("a variable was null")),
            Ok(cel::Value::Float(number)) if !number.is_finite() => {
                Err((self.failed("the number is too large"), tree.id))
            }
            Ok(value) => Ok(value),
            Err(error) => Err(self.explain(&error, tree)),
        }
    }

    fn run(&self, tree: &IdedExpr) -> Result<cel::Value, ExecutionError> {
        let mut context = Context::with_env(FUNCTIONS.clone());
        context.set_variable_resolver(self);
        context.resolve(tree)
    }

    /// The interpreter's errors have no place. It is that of the innermost part which fails alike.
    fn explain(&self, error: &ExecutionError, node: &IdedExpr) -> (Mistake, NodeId) {
        if let Some(inner) = operands(node).find(|it| self.run(it).as_ref() == Err(error)) {
            return self.explain(error, inner);
        }
        let mistake = match error {
            ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_) => {
                Mistake::DivisionByZero(self.method.name().into())
            }
            ExecutionError::Overflow(..) => self.failed("the number is too large"),
            ExecutionError::IndexOutOfBounds(_) => self.failed("the list is too short"),
            _ => return self.null_in(node).unwrap_or_else(|| (self.failed(error), node.id)),
        };
        (mistake, node.id)
    }

    fn null_in(&self, node: &IdedExpr) -> Option<(Mistake, NodeId)> {
        match &node.expr {
            Expr::Ident(name)
                if NULLABLE.contains(&&**name) && self.run(node) == Ok(cel::Value::Null) =>
            {
                Some((
                    Mistake::Null { variable: name.clone(), method: self.method.name().into() },
                    node.id,
                ))
            }
            Expr::Comprehension(it) => {
                self.null_in(&it.iter_range).or_else(|| self.null_in(&it.loop_step))
            }
            _ => operands(node).find_map(|it| self.null_in(it)),
        }
    }

    fn failed(&self, why: impl ToString) -> Mistake {
        Mistake::Failed { method: self.method.name().into(), why: why.to_string() }
    }
}

fn operands(node: &IdedExpr) -> impl Iterator<Item = &IdedExpr> {
    let (target, others) = match &node.expr {
        Expr::Call(call) => (call.target.as_deref(), &call.args[..]),
        Expr::List(list) => (None, &list.elements[..]),
        _ => (None, &[][..]),
    };
    target.into_iter().chain(others)
}
