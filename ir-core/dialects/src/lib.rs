//! What ODS cannot say about each dialect. A dialect's folder has a `register` function that fills the [`Hooks`].

mod acc;
pub mod affine;
mod amdgpu;
mod amx;
mod arith;
mod arm_sme;
mod async_ops;
mod atomic;
mod attr_classes;
mod bufferization;
mod builtin;
mod cf;
mod complex;
mod cuf;
mod def_syntax;
mod dlti;
pub mod dynamic;
mod emitc;
mod enum_attrs;
mod fir;
pub mod fold;
mod form_parts;
mod func;
mod function_syntax;
mod gpu;
mod handwritten_ops;
mod hlfir;
mod index;
mod index_list;
mod irdl;
mod linalg;
pub mod llvm;
mod loop_control;
mod math;
mod memref;
mod mif;
mod ml_program;
mod named_operands;
mod natives;
mod nvgpu;
mod nvvm;
pub mod omp;
mod params;
mod pdl;
pub mod pointers;
mod projects;
mod ptr;
mod quant;
mod recipes;
mod recursive_types;
mod region_syntax;
mod related_ops;
pub mod renames;
mod requirements;
mod rocdl;
mod scf;
mod shape;
mod shaped;
mod shard;
mod smt;
mod sparse_tensor;
mod spirv;
mod tensor;
mod toolkit;
mod tosa;
mod transform;
mod vector;
mod wasmssa;
mod x86vector;
mod xegpu;
mod xevm;

pub use toolkit::{Hooks, Toolkit};

fn register_all(hooks: &mut Hooks) {
    let dialects: &[fn(&mut Hooks)] = &[
        // One line per dialect, in alphabetical order.
        acc::register,
        affine::register,
        amdgpu::register,
        amx::register,
        arith::register,
        async_ops::register,
        arm_sme::register,
        bufferization::register,
        builtin::register,
        cf::register,
        cuf::register,
        complex::register,
        dlti::register,
        emitc::register,
        fir::register,
        func::register,
        gpu::register,
        hlfir::register,
        index::register,
        index_list::register,
        irdl::register,
        linalg::register,
        llvm::register,
        memref::register,
        mif::register,
        nvgpu::register,
        nvvm::register,
        ml_program::register,
        omp::register,
        pdl::register,
        pointers::register,
        rocdl::register,
        ptr::register,
        quant::register,
        scf::register,
        shape::register,
        shard::register,
        spirv::register,
        sparse_tensor::register,
        tensor::register,
        tosa::register,
        xegpu::register,
        xevm::register,
        vector::register,
        x86vector::register,
        smt::register,
        transform::register,
        wasmssa::register,
    ];
    dialects.iter().for_each(|register| register(hooks));
}
