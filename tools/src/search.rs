//! Finds a smallest set of items that is enough to cause a failure.

use anyhow::Result;

/// `fails` holds for all the items and not for none. Each culprit is found by a binary search for
/// the shortest prefix that fails together with those found so far: about log2 N tests each.
pub fn minimal_subset<T: Clone>(
    items: &[T],
    mut fails: impl FnMut(&[T]) -> Result<bool>,
) -> Result<Vec<T>> {
    let (mut found, mut suspects) = (Vec::new(), items);
    while !suspects.is_empty() {
        let (mut passing, mut failing) = (0, suspects.len());
        while failing - passing > 1 {
            let middle = (passing + failing) / 2;
            if fails(&[&suspects[..middle], &found[..]].concat())? {
                failing = middle;
            } else {
                passing = middle;
            }
        }
        found.insert(0, suspects[passing].clone());
        suspects = &suspects[..passing];
        if fails(&found)? {
            break;
        }
    }
    drop_needless(found, fails)
}

/// The search assumes that more items never cure the failure. Where they do, it may keep too many.
fn drop_needless<T: Clone>(
    mut found: Vec<T>,
    mut fails: impl FnMut(&[T]) -> Result<bool>,
) -> Result<Vec<T>> {
    for index in (1..found.len()).rev() {
        let rest = [&found[..index], &found[index + 1..]].concat();
        if fails(&rest)? {
            found = rest;
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::minimal_subset;

    fn search(count: usize, culprits: &[usize]) -> (Vec<usize>, usize) {
        let mut tests = 0;
        let found = minimal_subset(&Vec::from_iter(0..count), |subset| {
            tests += 1;
            Ok(culprits.iter().all(|culprit| subset.contains(culprit)))
        });
        (found.unwrap(), tests)
    }

    #[test]
    fn one_culprit_takes_a_logarithmic_number_of_tests() {
        for culprit in 0..100 {
            let (found, tests) = search(100, &[culprit]);
            assert_eq!(found, [culprit]);
            assert!(tests <= 8, "{tests} tests");
        }
    }

    #[test]
    fn a_pair_takes_about_twice_as_many() {
        let (found, tests) = search(1024, &[17, 900]);
        assert_eq!(found, [17, 900]);
        assert!(tests <= 23, "{tests} tests");
    }
}
