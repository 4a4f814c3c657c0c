//! The nightly job's GitHub workflow, which no test can run.

use yaml_rust2::{Yaml, YamlLoader};

#[test]
fn every_job_has_the_plans_seed_and_can_be_run_again() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../.github/workflows/nightly.yml");
    let workflow = YamlLoader::load_from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let jobs = &workflow[0]["jobs"];
    assert_eq!(jobs["plan"]["outputs"]["seed"].as_str(), Some("${{ steps.plan.outputs.seed }}"));
    let plan = Yaml::from_str("plan");
    for (name, job) in jobs.as_hash().unwrap() {
        if *name != plan {
            let needs = &job["needs"];
            assert!(*needs == plan || needs.as_vec().is_some_and(|all| all.contains(&plan)));
            let seed = job["env"]["NIGHTLY_SEED"].as_str();
            assert_eq!(seed, Some("${{ needs.plan.outputs.seed }}"), "{name:?}");
        }
        for step in job["steps"].as_vec().unwrap() {
            if step["uses"].as_str().is_some_and(|action| action.contains("upload-artifact")) {
                assert_eq!(step["with"]["overwrite"].as_bool(), Some(true), "{name:?}");
            }
        }
    }
}
