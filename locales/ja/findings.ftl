## Fields

field-document_type = 書類の種類
field-invoice_number = 請求書番号
field-order_number = 注文番号
field-issue_date = 発行日
field-due_date = 支払期限
field-transaction_date = 取引日
field-currency = 通貨
field-subtotal = 税抜金額
field-tax_total = 消費税額
field-total = 税込金額
field-withholding = 源泉徴収税額
field-prepaid = 支払済額
field-carried_over = 繰越額
field-rounding = 端数調整
field-amount_due = 支払金額
field-seller_name = 取引先
field-seller_tax_id = 登録番号
field-buyer_name = 宛先
field-buyer_tax_id = 宛先の登録番号
field-bank_account = 口座番号
field-bank_name = 金融機関名
field-bank_code = 金融機関コード
field-branch_name = 支店名
field-branch_code = 支店コード
field-account_type = 預金種目
field-account_holder = 口座名義
field-postal_symbol = ゆうちょ記号
field-bic = BIC
field-payment_method = 支払方法
field-reissue = 再発行
field-tax_lines = 税率別の内訳
field-lines = 明細

## Findings

finding-not_an_invoice = 請求書ではないようです。このままでは支払対象になりません。書類の種類を確認してください。
finding-missing_value = { $field }が見つかりません。記載があれば入力してください。
finding-amount_out_of_range = { $field }にありえない数値があります。修正してください。
finding-totals_disagree = 税抜 { $subtotal } と消費税 { $tax } の和は { $sum } ですが、税込金額は { $total } です。原本と見比べてください。
finding-negative_amount = { $field }がマイナスです。返金であれば、種類を返還請求書にして金額を正の数で入力してください。
finding-amount_due_disagrees = 支払金額は { $due } ですが、税込金額から計算すると { $expected } です。源泉徴収、前払金、繰越額を確認してください。
finding-balance_carried_over = 支払金額に繰越額 { $amount } が含まれています。支払済み・支払予定でないか確認してください。
finding-amount_too_precise = { $currency } では使えない小数があります。金額と通貨を確認してください。
finding-tax_lines_disagree = 税率別の消費税の和は { $sum } ですが、消費税額は { $tax } です。原本と見比べてください。
finding-tax_rounding = { $rate }% の消費税は { $tax } ですが、端数処理を1回にすると約 { $expected } です。記載の金額をそのまま使います。
finding-tax_disagrees_with_rate = { $rate }% の消費税は約 { $expected } のはずですが、{ $tax } です。原本と見比べてください。
finding-lines_disagree = 明細の合計 { $sum } が税抜金額とも税込金額とも一致しません。値引きや送料が別にある可能性があります。
finding-withholding_unusual = 報酬全額に対する源泉徴収税額は { $expected } です。対象となる明細を確認してください。
finding-date_implausible = { $field }が { $date } になっています。年を確認してください。
finding-due_before_issue = 支払期限が発行日より前です。両方を確認してください。
finding-due_long_after_issue = 支払期限が発行日の1年以上後です。両方を確認してください。
finding-tax_id_invalid = 登録番号の桁数または検査用数字が正しくありません。原本と見比べてください。
finding-iban_invalid = IBAN の桁数または検査用数字が正しくありません。原本と見比べてください。
finding-seller_is_buyer = 取引先と宛先が同じです。どちらが発行元か確認してください。
finding-seller_unregistered = 登録番号がないため、仕入税額控除は { $share }% までです。
finding-qualified_item_missing = 適格請求書に必要な{ $field }が見つかりません。
finding-tax_rate_unknown = { $rate }% は取引日時点の消費税率ではありません。
finding-value_unclear = { $field }が不鮮明です。原本と見比べてください。
finding-value_unconfirmed = { $field }を裏付ける見出しや計算がありません。原本と見比べてください。
finding-value_ambiguous = { $field }は { $other } の可能性もあります。原本と見比べてください。
finding-marked_void = 書類に「{ $words }」とあります。支払の対象かどうか確認してください。
finding-marked_paid = 支払済みの記載があります。支払う前に確認してください。
finding-pages_missing = 全 { $expected } ページのうち { $found } ページしかありません。欠けていないか確認してください。
finding-unknown_script = OCR モデルが対応していない文字で書かれています。すべての項目を確認してください。
finding-no_text = 文字が見つかりません。請求書であれば、手入力するかスキャンし直してください。

## Typed values that are refused

value-not_an_amount = 金額として読めません。12,000 のように入力してください。
value-ambiguous_amount = ピリオドが桁区切りか小数点か分かりません。桁区切りなしで入力してください。
value-not_a_date = 日付として読めません。2026-10-31 のように入力してください。
value-ambiguous_date = 年月日の順序が分かりません。2026-10-31 のように入力してください。
value-not_a_currency = 通貨として読めません。JPY のように3文字のコードで入力してください。
value-not_a_choice = この項目の選択肢にありません。
value-not_text = この項目は表です。行ごとに変更してください。
value-unknown_field = そのような項目はありません。
