if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'mlir'

" Of two matches that start at one place, the later holds.
syntax match mlirNumber /\v<(0x\x+|\d+(\.\d*([eE][+-]?\d+)?)?)/
syntax match mlirNumber /\v(<\d+|[?*])x((\d+|\?)x)*\ze([![]|[su]?i\d|[bt]?f\d|index|vector|complex|memref)/ nextgroup=mlirElement
syntax match mlirElement /\v\a\w*/ contained
syntax match mlirType /\v<([su]?i\d+|[bt]?f\d+(E\w+)?|index|none|tensor|memref|vector|complex|tuple)>/
syntax match mlirKeyword /\v<(affine_map|affine_set|array|attributes|ceildiv|dense|dense_resource|distinct|else|floordiv|ins|iter_args|loc|mod|nested|outs|private|public|sparse|step|strided|to)>/
syntax match mlirBoolean /\v<(true|false|unit)>/
syntax match mlirOp /\v<(module|return|call|call_indirect)>/
syntax match mlirOp /\v<\h[[:alnum:]_$]*\.[[:alnum:]_$.]+/
syntax match mlirType /\v![[:alnum:]_$.]+/
syntax match mlirAttribute /\v#[[:alnum:]_$.]+/
syntax match mlirValue /\v\%(\d+|[[:alpha:]_$.-][[:alnum:]_$.-]*)(#\d+)?/
syntax match mlirBlock /\v\^[[:alnum:]_$.-]+/
syntax match mlirSymbol /\v\@([[:alnum:]_$.]+|"([^"\\]|\\.)*")/
syntax region mlirString start=/"/ skip=/\\./ end=/"\|$/
syntax match mlirOp /\v"[[:alnum:]_$]+\.[[:alnum:]_$.]+"\ze\(/
syntax match mlirComment +//.*+ contains=mlirDirective,@Spell
syntax match mlirDirective /\v<(RUN|REQUIRES|XFAIL|UNSUPPORTED|CHECK[[:alnum:]_-]*):|<expected-(error|warning|note|remark)>/ contained
syntax match mlirBanner +\v^// -----(// IR Dump .*)?$+
syntax sync maxlines=1

highlight default link mlirAttribute Constant
highlight default link mlirBanner Title
highlight default link mlirBlock Label
highlight default link mlirBoolean Boolean
highlight default link mlirComment Comment
highlight default link mlirDirective SpecialComment
highlight default link mlirElement Type
highlight default link mlirKeyword Keyword
highlight default link mlirNumber Number
highlight default link mlirOp Function
highlight default link mlirString String
highlight default link mlirSymbol Special
highlight default link mlirType Type
highlight default link mlirValue Identifier
