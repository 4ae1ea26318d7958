use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::untrained::{UntrainedMethod, WhyUntrained};
use super::{Explanation, Explanations, SeenBy, profile_text};
use crate::methods::callee;
use crate::output::Column::{Left, Right};
use crate::output::{DOUBTFUL, Page, Report, counted, joined, listed, or_dash, row};
use crate::replay::{
    Policy, Prediction, Wait, class_names, in_production, missing_class, wait_in_run,
};
use crate::select::{RuleOutcome, consequence, history, stored_code, the_bug};
use crate::training::{ClassName, CodeLevel, Counts, InlineSize, Method, Profile};

impl Report for Explanations<'_> {
    const JSON_DEPTH: usize = 3;

    fn text(&self, page: &mut Page) {
        if let [first, rest @ ..] = &self.methods[..]
            && !rest.is_empty()
        {
            let kind = if rest.iter().all(|other| other.method.name == first.method.name) {
                "of one name, from different loaders"
            } else if rest.iter().all(|other| {
                other.method.name.without_descriptor() == first.method.name.without_descriptor()
            }) {
                "that are overloads of one name; add a descriptor to pick one"
            } else {
                "that match, hottest first"
            };
            page.line(format_args!("{} methods {kind}.", self.methods.len()));
        }
        page.list(&self.methods, |page, explanation| {
            page.heading(&explanation.method.name);
            page.indented(|page| explanation.text(page, self.policy));
        });

        if !self.untrained.is_empty() {
            page.heading(format_args!(
                "{} in the cache with no training record",
                counted(self.untrained.len(), "method")
            ));
            page.indented(|page| {
                page.line(
                    "No rule selects such a method, and production compiles it by the JVM's usual rules.",
                );
                page.table([Left("loader"), Left("why"), Left("method")], &self.untrained, |it| {
                    row![it.loader, why_untrained(it.reason), it.method]
                });
            });
        }
        if let Some(warning) = self.policy.warning() {
            page.gap();
            page.styled(DOUBTFUL, warning);
        }
        if !self.missing_sections.is_empty() {
            page.gap();
            page.note(format_args!(
                "This snapshot lacks {}. To see those too: aotscope snapshot CACHE --with {}",
                listed(&self.missing_sections),
                joined(&self.missing_sections, ",")
            ));
        }
    }

    fn truncate(&mut self, rows: usize) {
        self.methods.truncate(rows);
        self.untrained.truncate(rows);
    }
}

fn why_untrained(why: WhyUntrained) -> &'static str {
    match why {
        WhyUntrained::CustomLoaderDropped => "this JDK drops the records of custom loaders",
        WhyUntrained::HiddenClass => {
            "the JVM keeps none for a lambda's class; its body is a method `lambda$…`"
        }
        WhyUntrained::MethodHandles => {
            "the JVM keeps none for the code of method handles, even if C2 inlined it"
        }
        WhyUntrained::TooBig => {
            "it has over 8,000 bytes of bytecode, which the JVM does not compile"
        }
        WhyUntrained::NotShown => "the file shows no compile that met it",
    }
}

impl Explanation<'_> {
    pub(crate) fn profile_in_words(&self) -> Option<String> {
        let (counts, is_mature) = self.method.profile_counts.zip(self.profile_is_mature)?;
        let maturity = if is_mature { "mature" } else { "immature, so C2 ignores its call counts" };
        Some(format!("{} invocations, {} loops; {maturity}", counts.invocations, counts.loops))
    }

    fn story(&self) -> String {
        history(self.method) + &consequence(&self.rules)
    }

    fn text(&self, page: &mut Page, policy: Policy) {
        let method = self.method;
        page.line(format_args!("It was {}.", self.story()));
        stored_code(method).iter().for_each(|sentence| page.line(sentence));
        if self.is_disqualified {
            page.styled(DOUBTFUL, format_args!("Disqualified: {}.", the_bug(method)));
        }
        self.wait
            .iter()
            .filter_map(|wait| wait_in_run(wait, policy))
            .for_each(|sentence| page.line(sentence));
        page.gap();

        let profile = self.profile_in_words().unwrap_or_else(|| "none stored".into());
        let facts = [
            row![
                "Method",
                format!("{} bytes of bytecode, {} loader", method.bytecode_size, method.loader)
            ],
            row![
                "Levels",
                format!(
                    "highest top-level compile {}, highest level {}",
                    method.highest_top_level(),
                    method.highest_level()
                )
            ],
            row![
                "Profiled count",
                or_dash(
                    method
                        .counts
                        .map(|it| format!("{} invocations, {} loops", it.invocations, it.loops))
                )
            ],
            row!["Profile", profile],
            row!["In production", in_production(self.prediction, policy)],
        ];
        page.whole_table([Left(""), Left("")], facts);

        for (rule, refusals) in &self.refusals {
            let possible =
                Vec::from_iter(refusals.iter().filter(|it| !it.condition.is_impossible()));
            if !possible.is_empty() {
                page.heading(format_args!("The passes of `{rule}` that do not take it"));
            }
            page.whole_table(
                [Right("pass"), Left("level"), Left("the condition that it fails")],
                possible.iter().map(|it| row![it.pass, it.level, it.condition]),
            );
        }
        method.profile.iter().for_each(|stored| profile_text::text(page, stored));
        if let Some(classes) = self.waits_for.as_ref().filter(|classes| !classes.is_empty()) {
            page.heading("Classes that its early C2 compile waits for, the application's first");
            page.list(classes, |page, class| page.line(class));
            page.note(missing_class(policy.missing_class));
        }

        if let Some(sizes) = self.inline_sizes.filter(|sizes| !sizes.is_empty()) {
            page.heading("Callee sizes that its C2 compile saw (0: no C2 code yet)");
            page.table([Right("size"), Left("callee")], sizes, |entry| {
                row![entry.size, callee(entry.callee.as_ref())]
            });
        }
        if let Some(callers) = self.seen_by.as_ref().filter(|callers| !callers.is_empty()) {
            page.heading("Its size as other C2 compiles saw it (0: no C2 code yet)");
            page.table([Right("size"), Left("caller")], callers, |entry| {
                row![entry.size, entry.caller]
            });
        }
    }
}

impl Serialize for Explanations<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serializer.serialize_struct("Explanations", 4)?;
        json.serialize_field("missing_sections", &self.missing_sections)?;
        json.serialize_field("warning", &self.policy.warning())?;
        json.serialize_field("methods", &self.methods)?;
        json.serialize_field("untrained", &self.untrained)?;
        json.end()
    }
}

impl Serialize for UntrainedMethod {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serializer.serialize_struct("UntrainedMethod", 3)?;
        json.serialize_field("method", &self.method)?;
        json.serialize_field("loader", &self.loader)?;
        json.serialize_field("reason", why_untrained(self.reason))?;
        json.end()
    }
}

impl Serialize for Explanation<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            method: &'a Method,
            explanation: String,
            disqualified: bool,
            rules: &'a [RuleOutcome<'a>],
            failed_conditions: Vec<FailedCondition<'a>>,
            #[serde(flatten)]
            prediction: Prediction,
            waits_for: Option<&'a [&'a ClassName]>,
            still_waits_for: Option<Vec<&'a ClassName>>,
            inline_sizes: Option<&'a [InlineSize]>,
            seen_by: Option<&'a [SeenBy<'a>]>,
            profile_counts: Option<Counts>,
            profile_is_mature: Option<bool>,
            profile: Option<&'a Profile>,
        }
        #[derive(Serialize)]
        struct FailedCondition<'a> {
            rule: &'a str,
            pass: usize,
            level: CodeLevel,
            condition: String,
        }
        let failed_conditions = self.refusals.iter().flat_map(|(rule, refusals)| {
            refusals.iter().map(|it| FailedCondition {
                rule,
                pass: it.pass,
                level: it.level,
                condition: it.condition.to_string(),
            })
        });
        let json = Json {
            method: self.method,
            explanation: self.story(),
            disqualified: self.is_disqualified,
            rules: &self.rules,
            failed_conditions: failed_conditions.collect(),
            prediction: self.prediction,
            waits_for: self.waits_for.as_deref(),
            still_waits_for: match &self.wait {
                Some(Wait::Ran { blamed, .. }) => Some(class_names(blamed)),
                _ => None,
            },
            inline_sizes: self.inline_sizes,
            seen_by: self.seen_by.as_deref(),
            profile_counts: self.method.profile_counts,
            profile_is_mature: self.profile_is_mature,
            profile: self.method.profile.as_deref(),
        };
        json.serialize(serializer)
    }
}
