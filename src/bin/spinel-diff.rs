include!("../thin.rs");
