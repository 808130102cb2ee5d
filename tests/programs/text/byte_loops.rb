# The bytewise loops of tr, delete, squeeze and rindex, and where they hand over.
texts = ["", "aab  cc", "héé llo", "\0\0a\xFF\xFF".b, "abcabc" * 9]
texts.each do |text|
  p [text.delete("a-b"), text.delete("^a-b"), text.squeeze, text.squeeze("^a")]
  p [text.tr("a-c", "x-z"), text.tr("^a", "*"), text.tr_s("a-c", "x")]
  p ["", "a", "bc", "l", "absent"].map { [text.rindex(it), text.rindex(it, 1)] }
end
p "abcabc".tr("ac", "xé"), "héé".rindex("é"), "héé".rindex("é", 1)

numbers = [3, -(2**62), 2**62 - 1, 0, 7]
p numbers.minmax, (numbers + [2**64]).max, (numbers + [-1e30]).min, ([0.5] + numbers).max

# What is known of a String's characters has to follow each store of a byte.
shared = "ab" * 200
text = shared.dup
[[0, 65], [1, 0xc3], [2, 0xa9], [1, 66], [2, 67], [3, 0xff], [3, 68]].each do |index, byte|
  text.setbyte(index, byte)
  p [text.length, text.ascii_only?, text.valid_encoding?, text[1], text[399], text[400], shared[index]]
end
p shared.b[1].encoding, shared[1].encoding, shared[1] << "c", shared[1]
