## Fields

field-document_type = Document type
field-invoice_number = Invoice number
field-order_number = Order number
field-issue_date = Issue date
field-due_date = Due date
field-transaction_date = Transaction date
field-currency = Currency
field-subtotal = Subtotal
field-tax_total = Tax
field-total = Total
field-withholding = Withholding tax
field-prepaid = Already paid
field-carried_over = Carried over
field-rounding = Rounding
field-amount_due = Amount due
field-seller_name = Supplier
field-seller_tax_id = Supplier's tax number
field-buyer_name = Billed to
field-buyer_tax_id = Our tax number
field-bank_account = Account number
field-bank_name = Bank
field-bank_code = Bank code
field-branch_name = Branch
field-branch_code = Branch code
field-account_type = Account type
field-account_holder = Account holder
field-postal_symbol = Japan Post Bank symbol
field-bic = BIC
field-payment_method = Payment method
field-reissue = Reissue
field-tax_lines = Tax by rate
field-lines = Line items

## Findings

finding-not_an_invoice = This does not look like an invoice, so it will not be paid. Check the document type.
finding-missing_value = { $field } was not found. Enter it if the paper shows it.
finding-amount_out_of_range = { $field } holds an impossible figure. Correct it.
finding-totals_disagree = Subtotal { $subtotal } plus tax { $tax } is { $sum }, but the total is { $total }. Compare them with the paper.
finding-negative_amount = { $field } is negative. If this is a credit, make it a credit note with positive amounts.
finding-amount_due_disagrees = The amount due is { $due }, but the total less deductions is { $expected }. Look for withholding, a deposit or an earlier balance.
finding-balance_carried_over = The amount due includes { $amount } from earlier bills. Check that it is not already paid or scheduled.
finding-amount_too_precise = The amount has more decimals than { $currency } allows. Check the amount and the currency.
finding-tax_lines_disagree = The tax by rate adds up to { $sum }, but the tax is { $tax }. Compare them with the paper.
finding-tax_rounding = The tax at { $rate }% is { $tax }; rounding once gives about { $expected }. The printed figure is kept.
finding-tax_disagrees_with_rate = The tax at { $rate }% should be about { $expected }, but is { $tax }. Compare it with the paper.
finding-lines_disagree = The line items add up to { $sum }, which is neither the subtotal nor the total. A discount or charge may explain it.
finding-withholding_unusual = Withholding on the whole fee would be { $expected }. Check which lines it applies to.
finding-date_implausible = { $field } is { $date }, which is unlikely. Check the year.
finding-due_before_issue = The due date is before the issue date. Check both.
finding-due_long_after_issue = The due date is more than a year after the issue date. Check both.
finding-tax_id_invalid = The tax number's length or check digit is wrong. Compare it with the paper.
finding-iban_invalid = The IBAN's length or check digits are wrong. Compare it with the paper.
finding-seller_is_buyer = The supplier and the buyer are the same. Check which is which.
finding-seller_unregistered = There is no registration number, so only { $share }% of the tax can be credited.
finding-qualified_item_missing = { $field } was not found, and a qualified invoice must show it.
finding-tax_rate_unknown = { $rate }% was not a consumption tax rate on the transaction date.
finding-value_unclear = { $field } was hard to read. Compare it with the paper.
finding-value_unconfirmed = { $field } was chosen without a label or a sum to confirm it. Compare it with the paper.
finding-value_ambiguous = { $field } could also be { $other }. Compare it with the paper.
finding-marked_void = The paper says “{ $words }”, so it may not be meant for payment.
finding-marked_paid = The paper says that it is already paid. Check before paying it.
finding-pages_missing = The paper has { $expected } pages, but { $found } were found. Check that none is missing.
finding-unknown_script = The page is in a script that the OCR model cannot read. Check every field.
finding-no_text = No text was found. If this is an invoice, type it in or scan it again.

## Typed values that are refused

value-not_an_amount = This is not an amount. Type it like 12,000 or 1,234.50.
value-ambiguous_amount = The point could mark thousands or decimals. Type it without a thousands separator.
value-not_a_date = This is not a date. Type it like 2026-10-31.
value-ambiguous_date = The order of day, month and year is unclear. Type it like 2026-10-31.
value-not_a_currency = This is not a currency. Type its three-letter code, such as JPY.
value-not_a_choice = This is not one of the field's choices.
value-not_text = This field is a table. Change its rows instead.
value-unknown_field = There is no such field.
