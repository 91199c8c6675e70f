use super::*;

fn invoice(total: u32) -> Value {
    json!({"vendor": "Alder Print", "number": "2041", "total": total})
}

on_each_store! {
    async fn an_invoice_is_posted_as_read_or_as_a_person_corrected_it(w) {
        let model = ScriptedModel::from_fn(|_, prompt| {
            Ok(say(json!({"invoice": invoice(118), "confidence": if opening(prompt) == "clear" { 0.99 } else { 0.5 }})))
        });
        let it = Example::load(&w, "invoices", model, echo).await;
        assert_eq!(it.run("intake", json!({"text": "clear"})).await.output(), json!({"posted": invoice(118)}));

        let corrected = Verdict::Edited(json!({"invoice": invoice(178)}));
        for (verdict, posted) in [(corrected, invoice(178)), (Verdict::Approved, invoice(118)), (Verdict::Rejected, Value::Null)] {
            let id = it.run("intake", json!({"text": "smudged"})).await.id;
            it.decide(it.only_item().await.id, verdict).await;
            assert_eq!(it.read(id).await.output(), json!({"posted": posted}));
        }
        assert_eq!(it.calls_of("ledger.post"), [118, 178, 118].map(invoice));
    }
}
