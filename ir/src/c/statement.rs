//! Statements, and their layout.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::Block;

pub(super) enum Statement {
    /// With its `;`.
    Simple(String),
    /// A `return`, `break` or `continue`.
    Jump(String),
    Goto(Block),
    Label(Block),
    If(String, Vec<Statement>, Vec<Statement>),
    /// What stands between the parentheses of a `for`.
    For(String, Vec<Statement>),
    DoWhile(Vec<Statement>, String),
    /// Each arm has its labels.
    Switch(String, Vec<(String, Vec<Statement>)>),
}

/// Whether control cannot run off the end of these.
pub(super) fn ends_in_jump(statements: &[Statement]) -> bool {
    matches!(statements.last(), Some(Statement::Jump(_) | Statement::Goto(_)))
}

/// Writes the body of a function, with only the labels that a `goto` names.
pub(super) struct Writer<'a> {
    pub(super) text: &'a mut String,
    pub(super) targets: &'a BTreeSet<Block>,
}

impl Writer<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        writeln!(self.text, "{:1$}{line}", "", 2 * depth).ok();
    }

    fn block(&mut self, depth: usize, opening: &str, body: &[Statement], closing: &str) {
        self.line(depth, &format!("{opening} {{"));
        self.write(depth + 1, body);
        self.line(depth, &format!("}}{closing}"));
    }

    pub(super) fn write(&mut self, depth: usize, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Simple(text) | Statement::Jump(text) => self.line(depth, text),
                Statement::Goto(block) => self.line(depth, &format!("goto {block};")),
                Statement::Label(block) if self.targets.contains(block) => {
                    self.line(depth - 1, &format!("{block}:;"))
                }
                Statement::Label(_) => {}
                Statement::If(condition, then, otherwise) => {
                    self.conditional(depth, condition, then, otherwise)
                }
                Statement::For(heading, body) => {
                    self.block(depth, &format!("for ({heading})"), body, "")
                }
                Statement::DoWhile(body, condition) => {
                    self.block(depth, "do", body, &format!(" while ({condition});"))
                }
                Statement::Switch(value, arms) => {
                    self.line(depth, &format!("switch ({value}) {{"));
                    for (labels, body) in arms {
                        self.line(depth, labels);
                        self.write(depth + 1, body);
                    }
                    self.line(depth, "}");
                }
            }
        }
    }

    fn conditional(
        &mut self,
        depth: usize,
        condition: &str,
        then: &[Statement],
        otherwise: &[Statement],
    ) {
        let one_line = |statements: &[Statement]| match statements {
            [Statement::Simple(text) | Statement::Jump(text)] => Some(text.clone()),
            [Statement::Goto(block)] => Some(format!("goto {block};")),
            _ => None,
        };
        for (opening, arm) in [(format!("if ({condition})"), then), ("else".to_owned(), otherwise)]
        {
            match one_line(arm) {
                Some(text) => self.line(depth, &format!("{opening} {text}")),
                None if arm.is_empty() && opening == "else" => {}
                None => self.block(depth, &opening, arm, ""),
            }
        }
    }
}
