internal import Foundation
import Wherefore

extension ObjectQuery {
  /// Whether a diagnostic refuses a MATCHES pattern that ICU itself takes, such as `\p{InGreek}`.
  func hasValidICU(reportedBy diagnostic: QueryDiagnostic) -> Bool {
    guard [.invalidRegex, .regexUnavailable, .regexLimit, .targetLimit].contains(diagnostic.cause) else { return false }
    var isValid = false
    forEachPart { part, _, origin in
      guard case .clause(.comparison(let comparison)) = part, comparison.relation == .matches,
        origin.source?.position(of: origin.range.lowerBound).offset == diagnostic.offset,
        let pattern = comparison.right.value?.string
      else { return }
      isValid = (try? NSRegularExpression(pattern: pattern)) != nil
    }
    return isValid
  }
}
