%a:7 = "a.b"() : () -> (i0, f32, vector<[4]x2xi8>, tensor<*xf16>, memref<?x0xindex, 1>, tuple<>, !toy.box<i1, 3>)
"toy.typed"(%a#0) : (i0) -> ()
"toy.typed"(%a#1) : (f32) -> ()
"toy.typed"(%a#2) : (vector<[4]x2xi8>) -> ()
"toy.typed"(%a#3) : (tensor<*xf16>) -> ()
"toy.typed"(%a#4) : (memref<?x0xindex, 1>) -> ()
"toy.typed"(%a#5) : (tuple<>) -> ()
"toy.typed"(%a#6) : (!toy.box<i1, 3>) -> ()
%b = "toy.pick"(%a#2, %a#0) {count = 2} : (vector<[4]x2xi8>, i0) -> i8
toy.held -9223372036854775808
toy.held [1.0, "a"]
toy.held array<i64: 3, -1>
toy.held dense<1> : tensor<2xi128>
// -----
%c = toy.built
toy.held unit
