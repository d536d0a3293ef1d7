//! Links an emitted module into this one. It shares our memory, and its function goes into our
//! function table, so a call never passes through JavaScript.

use crate::graph::{Evaluator, Module, Program, Routine, emit};
use crate::{Error, Result};
use js_sys::WebAssembly::{self, Instance, Table};
use js_sys::{Object, Reflect, Uint8Array};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

type Emitted = extern "C" fn(*mut u64, usize, *const f64, *mut f64, *mut f64);

/// Functions that are kept after their last use, and the most bytes that one may have.
const KEPT_FUNCTIONS: usize = 24;
const LARGEST_KEPT: usize = 200_000;

thread_local! {
    /// A table cannot shrink, so its slots are used again.
    static FREE_SLOTS: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
    /// The latest last. An engine takes longer to optimise a function than a short run takes. Constants and data are
    /// not in the code, so a run with another slider value, seed or sampler usually finds its functions here.
    static KEPT: RefCell<Vec<Rc<Function>>> = const { RefCell::new(Vec::new()) };
}

/// A module's function, in a slot of the table.
struct Function {
    slot: u32,
    bytes: Vec<u8>,
    routines: Vec<Routine>,
}

struct Linked {
    function: Rc<Function>,
    workspace: Vec<u64>,
    /// The numbers per point in the input and in each output.
    widths: [usize; 3],
}

/// A [`crate::graph::Compiler`].
pub fn compile(program: Program, batch: usize) -> Result<Box<dyn Evaluator>> {
    let Module { bytes, routines, workspace } = emit(&program, batch);
    let [first, second] = program.widths();
    let function = function_of(bytes, routines)?;
    Ok(Box::new(Linked { function, workspace, widths: [program.dimension, first, second] }))
}

fn function_of(bytes: Vec<u8>, routines: Vec<Routine>) -> Result<Rc<Function>> {
    KEPT.with_borrow_mut(|kept| {
        let function = match kept.iter().position(|known| known.bytes == bytes && known.routines == routines)
        {
            Some(at) => kept.remove(at),
            None => {
                let slot = instantiate(&bytes, &routines).map_err(|cause| {
                    let cause = cause.unchecked_into::<js_sys::Error>().message();
                    Error::new(format!("The browser could not compile this target: {}", String::from(cause)))
                })?;
                Rc::new(Function { slot, bytes, routines })
            }
        };
        kept.extend((function.bytes.len() <= LARGEST_KEPT).then(|| function.clone()));
        kept.drain(..kept.len().saturating_sub(KEPT_FUNCTIONS));
        Ok(function)
    })
}

fn instantiate(bytes: &[u8], routines: &[Routine]) -> std::result::Result<u32, JsValue> {
    let table: Table = wasm_bindgen::function_table().unchecked_into();
    let (imports, core) = (Object::new(), Object::new());
    Reflect::set(&imports, &"core".into(), &core)?;
    Reflect::set(&core, &"memory".into(), &wasm_bindgen::memory())?;
    for (index, routine) in routines.iter().enumerate() {
        Reflect::set(
            &core,
            &index.to_string().into(),
            &table.get(routine.function() as usize as u32)?.into(),
        )?;
    }
    let instance = Instance::new(&WebAssembly::Module::new(&Uint8Array::from(bytes))?, &imports)?;
    let slot = FREE_SLOTS.with_borrow_mut(Vec::pop).map_or_else(|| table.grow(1), Ok)?;
    table.set(slot, &Reflect::get(&instance.exports(), &"evaluate".into())?.unchecked_into())?;
    Ok(slot)
}

impl Evaluator for Linked {
    fn evaluate(&mut self, points: &[f64], first: &mut [f64], second: &mut [f64]) {
        let count = points.len() / self.widths[0];
        assert!(first.len() == count * self.widths[1] && second.len() == count * self.widths[2]);
        if count > 0 {
            // SAFETY: on wasm32 a function pointer is an index into the table, and this slot holds
            // a function of this type. It touches only the workspace and `count` rows of each array.
            let emitted = unsafe { std::mem::transmute::<usize, Emitted>(self.function.slot as usize) };
            emitted(
                self.workspace.as_mut_ptr(),
                count,
                points.as_ptr(),
                first.as_mut_ptr(),
                second.as_mut_ptr(),
            );
        }
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        FREE_SLOTS.with_borrow_mut(|slots| slots.push(self.slot));
    }
}
