# Literals long enough to be packed into tables, and one that cannot be.
numbers = [
  -35, -34, -33, -32, -31, -30, -29, -28, -27, -26, -25, -24, -23, -22, -21, -20, -19, -18,
  -17, -16, -15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1, 0,
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18,
  19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35
]
words = %w[
  aa ab ac ad ae af ag ah ai aj ak al am an ao ap aq ar
  as at au av aw ax ay az ba bb bc bd be bf bg bh bi bj
  bk bl bm bn bo bp bq br bs bt bu bv bw bx by bz ca cb
  cc cd ce cf cg ch ci cj ck cl cm cn co cp cq cr é
]
names = %i[
  aa ab ac ad ae af ag ah ai aj ak al am an ao ap aq ar
  as at au av aw ax ay az ba bb bc bd be bf bg bh bi bj
  bk bl bm bn bo bp bq br bs bt bu bv bw bx by bz ca cb
  cc cd ce cf cg ch ci cj ck cl cm cn co cp cq cr
]
mixed = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18,
  19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36,
  37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54,
  55, 56, 57, 58, 59, 60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70, nil
]
p numbers.minmax, words.last(2), words[0].frozen?, names.size, names[-1], mixed.last(8)
