use reqwest::Method;
use serde_json::json;

use super::{path, stops};
use crate::support::{Reply, Sample, Server};

#[tokio::test]
async fn nobody_in_a_team_approves_their_own_entry() {
    let server = Server::start().await;
    server.vouch_for(&Sample::new(1, 1)).await;
    let sato = server.user("sato", "administrator").await;
    let kato = server.user("kato", "administrator").await;

    let uploaded = sato.receive(&Sample::new(1, 2)).await;
    sato.decide(&uploaded, "approve").await.refused(409, "own_entry");
    assert!(
        !sato.reload(&uploaded).await["actions"].as_array().unwrap().contains(&json!("approve"))
    );
    let edited = kato.correct(&uploaded, json!({"order_number": "PO-1"})).await.ok();
    kato.decide(&edited, "approve").await.refused(409, "own_entry");
    let approved = server.decide(&edited, "approve").await.ok();
    assert_eq!(approved["steps"][0]["approved"]["by"]["name"], "admin token");

    let scripted = server.receive(&Sample::new(1, 3)).await;
    server.decide(&scripted, "approve").await.refused(409, "own_entry");
}

#[tokio::test]
async fn only_the_revision_that_was_seen_is_approved_and_a_change_withdraws_it() {
    let server = Server::start().await;
    let (clerk, boss) = (server.user("sato", "clerk").await, server.user("ito", "approver").await);
    let seen = clerk.vouch_for(&Sample::new(1, 1)).await;
    let changed = clerk.correct(&seen, json!({"due_date": "2026-12-01"})).await.ok();
    boss.decide(&seen, "approve").await.refused(412, "stale_revision");

    let changed = clerk.decide(&changed, "confirm").await.ok();
    let approved = boss.decide(&changed, "approve").await.ok();
    let edited = clerk.correct(&approved, json!({"bank_account": "1111111"})).await.ok();
    assert_eq!(stops(&edited), ["bank_account_changed"]);
    assert_eq!(clerk.decide(&edited, "confirm").await.ok()["status"], "awaiting_approval");
}

#[tokio::test]
async fn a_large_invoice_goes_through_each_step_or_its_deputy() {
    let server = Server::start().await;
    server.vouch_for(&Sample::new(1, 1)).await;
    let clerk = server.user("sato", "clerk").await;
    let head = server.user("ito", "approver").await;
    let director = server.user("mori", "approver").await;
    let deputy = server.user("abe", "approver").await;
    let routes =
        |steps| json!({"routes": [{"min_total": "500000", "currency": "jpy", "steps": steps}]});
    let set = async |steps| server.replace("/api/v1/approval-routes", routes(steps)).await;
    set(json!([clerk.id])).await.refused(422, "not_an_approver");
    set(json!([])).await.refused(422, "route_steps");
    let large = clerk.receive(&Sample { net: 600_000, ..Sample::new(1, 2) }).await;
    set(json!([head.id, director.id])).await.ok();

    let small = clerk.receive(&Sample::new(1, 3)).await;
    assert_eq!(deputy.decide(&small, "approve").await.ok()["status"], "approved");
    assert!(director.listed("status=ready&mine=true").await.is_empty());
    assert_eq!(head.listed("status=ready&mine=true").await.len(), 1);
    director.decide(&large, "approve").await.refused(409, "not_your_turn");
    let large = head.decide(&large, "approve").await.ok();
    assert_eq!(large["status"], "awaiting_approval");

    let away = async |deputy: i64, last_day| {
        let form = json!({"deputy_id": deputy, "last_day": last_day});
        director.replace(&format!("/api/v1/deputies/{}", director.id), form).await.ok();
    };
    away(head.id, "2999-01-01").await;
    head.decide(&large, "approve").await.refused(409, "approved_already");
    away(deputy.id, "2001-01-01").await;
    deputy.decide(&large, "approve").await.refused(409, "not_your_turn");
    away(deputy.id, "2999-01-01").await;
    assert_eq!(deputy.decide(&large, "approve").await.ok()["status"], "approved");
}

#[tokio::test]
async fn a_returned_invoice_shows_why_until_it_is_confirmed_again() {
    let server = Server::start().await;
    let (clerk, boss) = (server.user("sato", "clerk").await, server.user("ito", "approver").await);
    let invoice = clerk.vouch_for(&Sample::new(1, 1)).await;
    let send_back = format!("{}/return", path(&invoice));
    boss.post(&send_back, json!({})).await.refused(422, "reason_needed");
    let returned = boss.post(&send_back, json!({"reason": "単価が違います"})).await.ok();
    assert_eq!(returned["status"], "needs_review");
    let findings = returned["findings"].as_array().unwrap();
    assert!(findings.iter().any(|found| found["message"] == "ito returned this: 単価が違います"));
    assert_eq!(clerk.decide(&returned, "confirm").await.ok()["status"], "awaiting_approval");
}

#[tokio::test]
async fn a_department_keeps_its_invoices_from_outsiders() {
    let server = Server::start().await;
    let staff =
        server.post("/api/v1/departments", json!({"name": "人事部"})).await.ok()["id"].take();
    let (member, outsider) =
        (server.user("sato", "clerk").await, server.user("abe", "clerk").await);
    let joins = server.request(Method::PATCH, &format!("/api/v1/users/{}", member.id));
    Reply::to(joins.json(&json!({"department_ids": [staff]}))).await.ok();
    let both = Sample::pdf_of(&[Sample::new(1, 1).page(), Sample::new(2, 2).page()]);
    let document = server.read("both.pdf", both).await;
    let (secret, open) = (&document["invoices"][0], &document["invoices"][1]);
    server.correct(secret, json!({"department_id": staff})).await.ok();

    assert_eq!(member.listed("").await.len(), 2);
    assert_eq!(server.user("mori", "auditor").await.listed("").await.len(), 2);
    assert_eq!(outsider.listed("q=部品").await, [open["id"].clone()]);
    assert_eq!(outsider.get("/api/v1/invoices/counts").await.ok()["needs_review"], 1);
    assert_eq!(outsider.get("/api/v1/invoices.csv").await.text().lines().count(), 2);
    outsider.get(&path(secret)).await.refused(404, "not_found");
    outsider.decide(secret, "remove").await.refused(404, "not_found");
    let file = format!("/api/v1/documents/{}", document["id"]);
    assert_eq!(outsider.get(&file).await.ok()["invoices"].as_array().unwrap().len(), 1);
    assert_eq!(outsider.get(&format!("{file}/pages")).await.ok()[0]["lines"], json!([]));
    outsider.get(&format!("{file}/pages/0/picture")).await.refused(404, "not_found");
    outsider.get(&format!("{file}/original")).await.refused(403, "original_shared");

    let open = server.correct(open, json!({"department_id": staff})).await.ok();
    outsider.get(&file).await.refused(404, "not_found");
    assert_eq!(outsider.get("/api/v1/documents").await.ok()["documents"], json!([]));
    server.correct(&open, json!({"owner_id": outsider.id})).await.ok();
    assert_eq!(outsider.listed("").await.len(), 1);
}

#[tokio::test]
async fn a_list_of_several_statuses_offers_what_its_invoices_need() {
    let server = Server::start().await;
    server.vouch_for(&Sample::new(1, 1)).await;
    let page =
        server.get("/invoices?status=needs_review,ready,awaiting_approval,approved").await.text();
    assert!(page.contains(r#"value="approve""#) && !page.contains(r#"value="release""#));
}
