func.func @f(%a: i32, %row: vector<4xi8>, %box: !toy.box<i8, size = 3>) {
  %b = toy.add %a, %a : (i32, i32) -> i32
  %c = toy.pick %row[%b] by 2 : i64 : vector<4xi8>
  %d = toy.pick %row first by 4 : i64 attributes {note} : vector<4xi8>
  toy.keep %box : !toy.box<i8, size = 3>
  return
}
