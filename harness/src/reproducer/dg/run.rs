//! The `main` of a run test, which calls the function on one input, and the functions that that calls.

use foldcheck_ir::{Behaviour, Call, Case, Func, Input, Linkage, Module, Passing, Place, Type};

use super::values::{Speller, bytes};
use crate::finding::Kind;
use crate::oracle::PreparedTest;

const COMPARE: &str = "
__attribute__((noipa)) void dg_compare(const void *actual, const char *expected, const char *mask, int size) {
  for (int i = 0; i < size; i++)
    if ((((const char *)actual)[i] ^ expected[i]) & mask[i]) __builtin_abort();
}
";

fn block(heading: &str, statements: &[String]) -> String {
    format!(
        "\n{heading} {{\n{}}}\n",
        String::from_iter(statements.iter().map(|it| format!("  {it}\n")))
    )
}

fn copy(to: &str, data: &[u8]) -> String {
    format!("__builtin_memcpy({to}, {}, {});", bytes(data.iter().copied()), data.len())
}

/// The address and the size of each object that is compared, in the order of a snapshot.
fn objects(module: &Module, input: &Input) -> Vec<(String, usize)> {
    let globals = module.globals.values().filter(|it| module.is_observable(it));
    let globals = globals.map(|it| (format!("(char *)&{}", it.name), it.layout.size() as usize));
    globals
        .chain(
            input
                .buffers
                .iter()
                .enumerate()
                .map(|(index, it)| (format!("dg_buffer{index}"), it.len())),
        )
        .collect()
}

impl Speller<'_> {
    /// The offset and the value of each word of some memory that points into a buffer.
    fn pointers(&self, data: &[u8]) -> Vec<(usize, String)> {
        let words = data.chunks_exact(4).map(|word| self.module.byte_order.read(word)).enumerate();
        let into_buffers = words.filter(|(_, bits)| self.input.locate(*bits).is_some());
        into_buffers.filter_map(|(index, bits)| Some((4 * index, self.pointer(bits)?))).collect()
    }

    fn fill(&self, address: &str, data: &[u8]) -> Vec<String> {
        let pointers = self
            .pointers(data)
            .into_iter()
            .map(|(at, to)| format!("*(char **)({address} + {at}) = {to};"));
        (!data.is_empty()).then(|| copy(address, data)).into_iter().chain(pointers).collect()
    }

    fn memory_checks(&self, expected: &Behaviour) -> Vec<String> {
        let mut memory = expected.memory.bytes_from(0);
        let check = |(address, size): (String, usize)| {
            let (bits, mut known): (Vec<_>, Vec<_>) =
                memory.by_ref().take(size).map(|it| (it.bits, it.known)).unzip();
            self.pointers(&bits).into_iter().for_each(|(at, _)| known[at..at + 4].fill(0));
            known.iter().any(|&it| it != 0).then(|| {
                format!("dg_compare({address}, {}, {}, {size});", bytes(bits), bytes(known))
            })
        };
        objects(self.module, self.input).into_iter().filter_map(check).collect()
    }

    /// What a declared function does at one of its calls.
    fn reply(&mut self, call: &Call) -> Option<Vec<String>> {
        let (signature, mut statements) =
            (self.module.functions[call.callee].signature(), Vec::new());
        let mut args = &call.args[..];
        for (index, param) in signature.fixed().iter().enumerate() {
            if matches!(param.passing, Passing::ByValue { .. }) {
                args.split_off(..param.passed_lanes().len())?;
            } else {
                statements.extend(self.checks(&format!("a{index}"), param.ty, &mut args)?);
            }
        }
        for (place, data) in &call.writes {
            statements.push(copy(
                &match *place {
                    Place::Global(global, offset) => {
                        self.pointer(Input::global_address(global, offset))?
                    }
                    Place::Buffer(index, offset) => format!("dg_buffer{index} + {offset}"),
                    Place::Argument(index) => {
                        (index < signature.fixed().len()).then(|| format!("a{index}"))?
                    }
                },
                data,
            ));
        }
        statements.push(match signature.returned() {
            _ if signature.result.ty == Type::Void => "return;".to_owned(),
            Some(index) => format!("return a{index};"),
            None => format!("return {};", self.value(signature.result, &mut &call.reply[..])?),
        });
        Some(statements)
    }

    /// Under a name of its own, so that its types need not be those of the declaration.
    fn stand_in(&mut self, func: Func, calls: &[Call]) -> Option<String> {
        let function = &self.module.functions[func];
        let (name, signature) = (&function.name, function.signature());
        let params = signature
            .fixed()
            .iter()
            .enumerate()
            .map(|(index, it)| Some(format!("{} a{index}", self.type_of(*it)?)));
        let mut params = params.collect::<Option<Vec<_>>>()?;
        params.extend(signature.variadic_after.map(|_| "...".to_owned()));
        let heading =
            format!("{} dg_{name}({})", self.type_of(signature.result)?, params.join(", "));
        let mut body = vec!["switch (dg_calls++) {".to_owned()];
        for (number, call) in calls
            .iter()
            .enumerate()
            .filter(|(_, it)| self.module.functions[it.callee].name == *name)
        {
            body.push(format!("case {number}:"));
            body.extend(self.reply(call)?.iter().map(|it| format!("  {it}")));
        }
        body.extend(["}", "__builtin_abort();"].map(str::to_owned));
        Some(format!(
            "\n{heading} __asm__(\"{name}\");{}",
            block(&format!("__attribute__((noipa)) {heading}"), &body)
        ))
    }
}

/// What follows the program, unless its input needs what only foldcheck can give.
pub(super) fn caller(prepared: &PreparedTest<'_>, kind: Kind) -> Option<String> {
    let Case { input, expected } = prepared.test.cases.first()?;
    let module = &prepared.source.module;
    if expected.exits
        || !input.readings.is_empty()
        || expected.calls.iter().any(|it| it.callback.is_some())
    {
        return None;
    }
    let mut speller = Speller { module, input, types: Vec::new() };
    let mut declared = Vec::from_iter(
        module.external_functions().filter(|(_, it)| it.linkage != Linkage::Prototype),
    );
    declared.sort_by_key(|(_, it)| &it.name);
    declared.dedup_by_key(|(_, it)| &it.name);
    let stand_ins = declared
        .iter()
        .map(|(func, _)| speller.stand_in(*func, &expected.calls))
        .collect::<Option<String>>()?;

    let (function, mut lanes) = (&module.functions[prepared.test.program.entry], &input.args[..]);
    let signature = function.signature();
    let mut types =
        signature.fixed().iter().map(|it| speller.type_of(*it)).collect::<Option<Vec<_>>>()?;
    types.extend(signature.variadic_after.map(|_| "...".to_owned()));
    let args = signature
        .params
        .iter()
        .map(|it| speller.value(*it, &mut lanes))
        .collect::<Option<Vec<_>>>()?;
    let result = speller.type_of(signature.result)?;
    // Through a volatile pointer, so that the compiler does not know the arguments.
    let mut main = vec![format!(
        "{result} (*volatile call)({}) = (void *){};",
        types.join(", "),
        function.name
    )];
    for (variable, data) in module.globals.values().zip(&input.globals) {
        main.extend(speller.fill(&format!("(char *)&{}", variable.name), data));
    }
    main.extend(
        input
            .buffers
            .iter()
            .enumerate()
            .flat_map(|(index, data)| speller.fill(&format!("dg_buffer{index}"), data)),
    );
    let assignment = if signature.result.ty == Type::Void {
        String::new()
    } else {
        format!("{result} result = ")
    };
    main.push(format!("{assignment}call({});", args.join(", ")));
    main.extend(speller.checks("result", signature.result.ty, &mut &expected.result[..])?);
    let memory_checks =
        if kind == Kind::WrongValue { Vec::new() } else { speller.memory_checks(expected) };
    let compare = if memory_checks.is_empty() { "" } else { COMPARE };
    main.extend(memory_checks);
    main.extend(
        (!declared.is_empty())
            .then(|| format!("if (dg_calls != {}) __builtin_abort();", expected.calls.len())),
    );
    main.push("return 0;".to_owned());

    let buffers = input.buffers.iter().enumerate().map(|(index, it)| {
        format!("static _Alignas(64) char dg_buffer{index}[{}];\n", it.len() + 16)
    });
    let counter = if declared.is_empty() { "" } else { "static int dg_calls;\n" };
    Some(format!(
        "\n{}{}{counter}{compare}{stand_ins}{}",
        speller.definitions(),
        String::from_iter(buffers),
        block("int main(void)", &main)
    ))
}
