## Fields

field-document_type = 문서 종류
field-invoice_number = 청구서 번호
field-order_number = 주문 번호
field-issue_date = 발행일
field-due_date = 지급 기한
field-transaction_date = 거래일
field-currency = 통화
field-subtotal = 공급가액
field-tax_total = 세액
field-total = 합계 금액
field-withholding = 원천징수 세액
field-prepaid = 기지급액
field-carried_over = 이월 금액
field-rounding = 단수 조정
field-amount_due = 지급할 금액
field-seller_name = 공급자
field-seller_tax_id = 공급자 등록번호
field-buyer_name = 공급받는 자
field-buyer_tax_id = 공급받는 자 등록번호
field-bank_account = 계좌번호
field-bank_name = 은행
field-bank_code = 은행 코드
field-branch_name = 지점
field-branch_code = 지점 코드
field-account_type = 예금 종류
field-account_holder = 예금주
field-postal_symbol = 유초은행 기호
field-bic = BIC
field-payment_method = 지급 방법
field-reissue = 재발행
field-tax_lines = 세율별 내역
field-lines = 품목

## Findings

finding-not_an_invoice = 청구서가 아닌 것으로 보여 지급 대상이 되지 않습니다. 문서 종류를 확인하세요.
finding-missing_value = { $field } 항목을 찾지 못했습니다. 문서에 있으면 입력하세요.
finding-amount_out_of_range = { $field } 항목에 있을 수 없는 숫자가 있습니다. 수정하세요.
finding-totals_disagree = 공급가액 { $subtotal }, 세액 { $tax }의 합은 { $sum }인데 합계는 { $total }입니다. 원본과 비교하세요.
finding-negative_amount = { $field } 항목이 음수입니다. 환불이라면 문서 종류를 바꾸고 금액을 양수로 입력하세요.
finding-amount_due_disagrees = 지급할 금액은 { $due }인데 합계로 계산하면 { $expected }입니다. 원천징수, 선금, 이월 금액을 확인하세요.
finding-balance_carried_over = 지급할 금액에 이월 금액({ $amount })이 포함되어 있습니다. 이미 지급했거나 지급 예정인지 확인하세요.
finding-amount_too_precise = { $currency }에서 쓸 수 없는 소수 자리가 있습니다. 금액과 통화를 확인하세요.
finding-tax_lines_disagree = 세율별 세액의 합은 { $sum }인데 세액은 { $tax }입니다. 원본과 비교하세요.
finding-tax_rounding = { $rate }% 세액은 { $tax }인데 단수 처리를 한 번만 하면 약 { $expected }입니다. 적힌 금액을 그대로 씁니다.
finding-tax_disagrees_with_rate = { $rate }% 세액은 약 { $expected }이어야 하는데 { $tax }입니다. 원본과 비교하세요.
finding-lines_disagree = 품목의 합({ $sum })이 공급가액이나 합계와 다릅니다. 할인이나 추가 요금이 따로 있을 수 있습니다.
finding-withholding_unusual = 보수 전액에 대한 원천징수 세액은 { $expected }입니다. 대상 품목을 확인하세요.
finding-date_implausible = { $field } 항목이 { $date }입니다. 연도를 확인하세요.
finding-due_before_issue = 지급 기한이 발행일보다 빠릅니다. 둘 다 확인하세요.
finding-due_long_after_issue = 지급 기한이 발행일보다 1년 넘게 늦습니다. 둘 다 확인하세요.
finding-tax_id_invalid = 등록번호의 자릿수나 검증 숫자가 맞지 않습니다. 원본과 비교하세요.
finding-iban_invalid = IBAN의 자릿수나 검증 숫자가 맞지 않습니다. 원본과 비교하세요.
finding-seller_is_buyer = 공급자와 공급받는 자가 같습니다. 어느 쪽이 공급자인지 확인하세요.
finding-seller_unregistered = 등록번호가 없어 세액의 { $share }%만 공제할 수 있습니다.
finding-qualified_item_missing = 적격청구서에 필요한 { $field } 항목을 찾지 못했습니다.
finding-tax_rate_unknown = { $rate }%는 거래일 기준의 소비세율이 아닙니다.
finding-value_unclear = { $field } 항목이 선명하지 않습니다. 원본과 비교하세요.
finding-value_unconfirmed = { $field } 항목을 뒷받침하는 제목이나 계산이 없습니다. 원본과 비교하세요.
finding-value_ambiguous = { $field } 항목은 { $other }일 수도 있습니다. 원본과 비교하세요.
finding-marked_void = 서류에 “{ $words }”(이)라고 적혀 있습니다. 지급 대상인지 확인하세요.
finding-marked_paid = 이미 지급되었다고 적혀 있습니다. 지급하기 전에 확인하세요.
finding-pages_missing = 전체 { $expected }쪽 중 { $found }쪽만 있습니다. 빠진 쪽이 없는지 확인하세요.
finding-unknown_script = OCR 모델이 읽을 수 없는 문자로 쓰여 있습니다. 모든 항목을 확인하세요.
finding-no_text = 글자를 찾지 못했습니다. 청구서라면 직접 입력하거나 다시 스캔하세요.

## Typed values that are refused

value-not_an_amount = 금액이 아닙니다. 12,000처럼 입력하세요.
value-ambiguous_amount = 마침표가 자릿수 구분인지 소수점인지 알 수 없습니다. 자릿수 구분 없이 입력하세요.
value-not_a_date = 날짜가 아닙니다. 2026-10-31처럼 입력하세요.
value-ambiguous_date = 연월일 순서를 알 수 없습니다. 2026-10-31처럼 입력하세요.
value-not_a_currency = 통화가 아닙니다. KRW처럼 세 글자 코드로 입력하세요.
value-not_a_choice = 이 항목의 선택지에 없습니다.
value-not_text = 이 항목은 표입니다. 행 단위로 수정하세요.
value-unknown_field = 그런 항목은 없습니다.
