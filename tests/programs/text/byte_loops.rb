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
