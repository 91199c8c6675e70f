use agentic_runtime::PartialReason::BudgetExhausted;

use super::*;

fn domains(count: usize) -> Vec<String> {
    (0..count).map(|n| format!("company-{n:03}.example")).collect()
}

on_each_store! {
    async fn research_keeps_what_its_budget_paid_for_and_a_rerun_buys_only_the_rest(w) {
        let model = ScriptedModel::new([say(json!({"domains": domains(50)}))]);
        let services = |tool: &str, arguments: &Value| match tool {
            "companies.lookup" if arguments["domain"] == "company-199.example" => Err(ToolError::business("not_found", "no")),
            _ => Ok(json!({"company": arguments["domain"], "trade": "x".repeat(100)})),
        };
        let it = Example::load(&w, "research", model.clone(), services).await;
        let stored = || {
            let mut stored = Vec::from_iter(it.calls_of("crm.store").iter().map(|it| it["domain"].as_str().unwrap().to_owned()));
            stored.sort();
            stored
        };
        let run = it.run("research", json!({"wanted": "Large firms.", "domains": domains(200)})).await;
        assert_eq!(opening(&model.prompts()[0]).matches("company-").count(), 199);
        // The lookups take 20 of the 200 cents and the ranking part of one, which leaves 35 profiles at 5.
        assert_eq!((run.partial().0, stored().len(), it.calls_of("companies.enrich").len()), (BudgetExhausted, 35, 35));

        let output = it.rerun(run.id).await.output();
        assert_eq!((output["stored"].as_array().unwrap().len(), &output["not_found"]), (50, &json!(1)));
        assert_eq!((stored(), it.calls_of("companies.enrich").len()), (domains(50), 50));
        assert_eq!((it.calls_of("companies.lookup").len(), model.prompts().len()), (199, 1));
    }
}
