//! Finds wrong names and types before any method is tried.
//!
//! CEL alone would take `loader == 3` for false, and miss a wrong name behind `&&`.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, operators as op};

use super::error::{MAX_STEPS, Mistake, suggestion};
use super::parse::as_typed;
use super::types::{BOOL, DOUBLE, INT, NULL, STRING, Scalar, Type};
use super::variables::{LOADERS, NULLABLE, Variable};
use crate::output::listed;

/// CEL divides a double by zero without an error, so the tree gets this function in place of `/`.
pub(super) const DIVIDE_DOUBLES: &str = "@divide";
const FUNCTIONS: [&str; 10] = [
    "size",
    "contains",
    "startsWith",
    "endsWith",
    "int",
    "double",
    "string",
    "exists",
    "all",
    "filter",
];

/// The id of a node in the tree.
pub(super) type NodeId = u64;
type Checked = Result<Type, (Mistake, NodeId)>;

#[derive(Default)]
pub(super) struct TypeCheck {
    /// The variables that the expression reads, each with its first place.
    pub used: Vec<(&'static Variable, NodeId)>,
    /// The variables of the loops around the node, innermost last.
    locals: Vec<(String, Type)>,
    steps: usize,
}

impl TypeCheck {
    pub fn type_of(&mut self, node: &mut IdedExpr) -> Checked {
        let id = node.id;
        let here = |mistake| (mistake, id);
        self.steps += 1;
        match &mut node.expr {
            Expr::Literal(LiteralValue::Boolean(_)) => Ok(BOOL),
            Expr::Literal(LiteralValue::Int(_)) => Ok(INT),
            Expr::Literal(LiteralValue::Double(_)) => Ok(DOUBLE),
            Expr::Literal(LiteralValue::String(_)) => Ok(STRING),
            Expr::Literal(LiteralValue::Null) => Ok(NULL),
            Expr::Literal(_) => Err(here(Mistake::NotOffered("unsigned numbers or bytes"))),
            Expr::Ident(name) => self.variable(as_typed(name), id).map_err(here),
            Expr::List(list) => self.list(&mut list.elements),
            Expr::Call(call) => self.call(call, id),
            Expr::Comprehension(repeated) => self.comprehension(repeated, id),
            Expr::Select(_) => Err(here(Mistake::NotOffered(
                "fields. Put a name such as 'java.lang' into quotes, and brackets after a function",
            ))),
            _ => Err(here(Mistake::NotOffered("maps or messages"))),
        }
    }

    fn variable(&mut self, name: &str, id: NodeId) -> Result<Type, Mistake> {
        if let Some(&(_, of_type)) = self.locals.iter().rfind(|(local, _)| local == name) {
            return Ok(of_type);
        }
        let Some(variable) = Variable::all().find(|it| it.name == name) else {
            let advice = match LOADERS.contains(&name) {
                true => format!("Did you mean the string '{name}'?"),
                false => suggestion(name, &Vec::from_iter(Variable::all().map(|it| it.name))),
            };
            return Err(Mistake::UnknownVariable(name.into(), advice));
        };
        if self.used.iter().all(|(it, _)| it.name != name) {
            self.used.push((variable, id));
        }
        Ok(variable.of_type)
    }

    fn list(&mut self, elements: &mut [IdedExpr]) -> Checked {
        let (mut list, length) = (Type::List(Scalar::Null, 0), elements.len());
        for element in elements {
            let longer = match self.type_of(element)? {
                Type::One(scalar) if scalar != Scalar::Null => list.or(Type::List(scalar, length)),
                _ => None,
            };
            let mixed = Mistake::NotOffered("lists of lists, of null, or of several types");
            list = longer.ok_or((mixed, element.id))?;
        }
        Ok(list)
    }

    /// What the parser makes of `exists`, `all`, `filter` and the like.
    fn comprehension(&mut self, it: &mut ComprehensionExpr, id: NodeId) -> Checked {
        let Type::List(element, turns) = self.type_of(&mut it.iter_range)? else {
            return Err((Mistake::NotOffered("loops over anything but a list"), it.iter_range.id));
        };
        let start = self.type_of(&mut it.accu_init)?;
        self.locals.push((it.accu_var.clone(), start));
        self.locals.push((as_typed(&it.iter_var).into(), Type::One(element)));
        let before = self.steps;
        self.type_of(&mut it.loop_cond)?;
        let gathered = match self.type_of(&mut it.loop_step)? {
            Type::List(element, _) => Type::List(element, turns),
            one => one,
        };
        self.steps = before + (self.steps - before) * turns;
        if self.steps > MAX_STEPS {
            return Err((Mistake::TooMuchWork, id));
        }
        self.locals.truncate(self.locals.len() - 2);
        self.locals.push((it.accu_var.clone(), gathered));
        let result = self.type_of(&mut it.result);
        self.locals.pop();
        result
    }

    fn call(&mut self, call: &mut CallExpr, id: NodeId) -> Checked {
        let operands = call.target.as_deref_mut().into_iter().chain(&mut call.args);
        let types = operands.map(|it| self.type_of(it)).collect::<Result<Vec<_>, _>>()?;
        if [op::EQUALS, op::NOT_EQUALS, op::IN].contains(&&*call.func_name) {
            refuse_unknown_loader(&call.args)?;
            let is_nullable = |it: &IdedExpr| NULLABLE.iter().any(|name| is_variable(it, name));
            if types.contains(&NULL)
                && call.args.iter().any(is_nullable)
                && call.func_name != op::IN
            {
                return Ok(BOOL);
            }
        }
        let result = result_of(&call.func_name, call.target.is_some(), &types);
        let result = result.ok_or_else(|| (wrong_call(&call.func_name, &types), id))?;
        if call.func_name == op::DIVIDE && result == DOUBLE {
            call.func_name = DIVIDE_DOUBLES.into();
        }
        Ok(result)
    }
}

fn is_variable(node: &IdedExpr, name: &str) -> bool {
    matches!(&node.expr, Expr::Ident(it) if it == name)
}

/// `loader == 'ap'` has the right types, and holds for no method.
fn refuse_unknown_loader(operands: &[IdedExpr]) -> Result<(), (Mistake, NodeId)> {
    let values = operands.iter().flat_map(|it| match &it.expr {
        Expr::List(list) => &list.elements,
        _ => std::slice::from_ref(it),
    });
    for value in values.filter(|_| operands.iter().any(|it| is_variable(it, "loader"))) {
        if let Expr::Literal(LiteralValue::String(name)) = &value.expr
            && !LOADERS.contains(&name.inner())
        {
            let advice = suggestion(name.inner(), &LOADERS);
            return Err((Mistake::UnknownLoader(name.inner().into(), advice), value.id));
        }
    }
    Ok(())
}

fn result_of(function: &str, has_target: bool, operands: &[Type]) -> Option<Type> {
    match (function, has_target, operands) {
        (op::LOGICAL_AND | op::LOGICAL_OR, _, [BOOL, BOOL]) => Some(BOOL),
        (op::LOGICAL_NOT | op::NOT_STRICTLY_FALSE, _, [BOOL]) => Some(BOOL),
        (op::CONDITIONAL, _, &[BOOL, one, other]) => one.or(other),
        (op::EQUALS | op::NOT_EQUALS, _, &[one, other]) => one.is_like(other).then_some(BOOL),
        (op::LESS | op::LESS_EQUALS | op::GREATER | op::GREATER_EQUALS, _, operands) => {
            matches!(operands, [INT | DOUBLE, INT | DOUBLE] | [STRING, STRING]).then_some(BOOL)
        }
        (op::IN, _, &[one, Type::List(element, length)]) => {
            (length == 0 || one.is_like(Type::One(element))).then_some(BOOL)
        }
        (op::ADD, _, &[one @ Type::List(_, length), other @ Type::List(_, more)]) => {
            let Type::List(element, _) = one.or(other)? else { return None };
            Some(Type::List(element, length + more))
        }
        (op::ADD | op::SUBSTRACT | op::MULTIPLY | op::DIVIDE, _, &[one, other]) => {
            one.or(other).filter(|it| it.is_number())
        }
        (op::MODULO, _, [INT, INT]) => Some(INT),
        (op::NEGATE, _, &[number @ (INT | DOUBLE)]) => Some(number),
        (op::INDEX, _, &[Type::List(element, _), INT]) => Some(Type::One(element)),
        ("size", _, [STRING | Type::List(..)]) => Some(INT),
        ("contains" | "startsWith" | "endsWith", true, [STRING, STRING]) => Some(BOOL),
        ("int", false, [INT | DOUBLE]) => Some(INT),
        ("double", false, [INT | DOUBLE]) => Some(DOUBLE),
        ("string", false, [INT | STRING]) => Some(STRING),
        _ => None,
    }
}

fn wrong_call(function: &str, operands: &[Type]) -> Mistake {
    let is_operator = !function.starts_with(char::is_alphabetic);
    if !is_operator && !FUNCTIONS.contains(&function) {
        return Mistake::UnknownFunction(function.into(), suggestion(function, &FUNCTIONS));
    }
    let advice = match function {
        op::LOGICAL_AND | op::LOGICAL_OR | op::LOGICAL_NOT => {
            "It takes conditions, such as `loops > 0`"
        }
        "contains" | "startsWith" | "endsWith" => {
            "Call it on a string, as in `package.startsWith('java.')`"
        }
        "exists" | "all" | "filter" => "Call it on a list, as in `levels_seen.exists(it, it > 2)`",
        op::IN => "It seeks a value in a list of such values, as in `4 in levels_seen`",
        _ if !is_operator => "Give it one value of another type",
        _ if operands.contains(&INT) && operands.contains(&DOUBLE) => {
            "Convert the int, as in `double(loops)`"
        }
        _ if operands.contains(&NULL) => "Only `source` and `first_compile_id` can be null",
        op::CONDITIONAL => "It takes a condition, and two values of one type",
        op::EQUALS | op::NOT_EQUALS => "Values of two types are never equal",
        _ => "It takes numbers. A condition becomes one with `own ? 1 : 0`",
    };
    let operator = function.replace(['_', '@'], "");
    Mistake::Operands { operator, operands: listed(operands), advice }
}
