// The part of Foundation that Wherefore uses. Add only what iOS 17 has, with Apple's signature.
// swift-format-ignore-file
import _Concurrency
@_exported import Darwin
@_exported import Dispatch
@_exported import ObjectiveC

public protocol LocalizedError: Error {}

public struct Date: Hashable, Codable, Sendable {
  public init(timeIntervalSince1970: Double) {}
  public var timeIntervalSinceReferenceDate: Double { fatalError() }
  public var timeIntervalSinceNow: Double { fatalError() }
}

public struct Locale: Sendable {
  public init(identifier: String) {}
}

public final class DateFormatter {
  public var locale: Locale!
  public var dateFormat: String!

  public init() {}
  public func date(from text: String) -> Date? { fatalError() }
}

public struct Data: RandomAccessCollection, Hashable, Codable, Sendable {
  public init(_ bytes: some Sequence<UInt8>) {}
  public init?(base64Encoded: String) {}
  public var startIndex: Int { fatalError() }
  public var endIndex: Int { fatalError() }
  public subscript(index: Int) -> UInt8 { fatalError() }
  public func base64EncodedString() -> String { fatalError() }
}

public struct Decimal: Hashable, Codable, Sendable {
  public init(_ value: Double) {}
  public var description: String { fatalError() }
}

public struct UUID: Hashable, Codable, Sendable {
  public init() {}
  public var uuidString: String { fatalError() }
}

public struct URL: Hashable, Codable, Sendable {
  public init?(string: String) {}
  public init?(string: String, relativeTo: URL?) {}
  public var absoluteString: String { fatalError() }
}

public struct URLComponents: Sendable {
  public var scheme: String?
  public var user: String?
  public var password: String?
  public var host: String?
  public var port: Int?
  public var query: String?
  public var percentEncodedQuery: String?
  public var fragment: String?

  public init?(url: URL, resolvingAgainstBaseURL: Bool) {}
  public var string: String? { fatalError() }
  public var url: URL? { fatalError() }
}

public struct URLError: Error {
  public enum Code: Sendable { case timedOut, badServerResponse }

  public init(_ code: Code) {}
  public var code: Code { fatalError() }
  public var localizedDescription: String { fatalError() }
}

public struct URLRequest: Sendable {
  public var timeoutInterval: Double = 60
  public var httpMethod: String?
  public var allHTTPHeaderFields: [String: String]?
  public var httpBody: Data?

  public init(url: URL) {}
}

open class NSObject {
  public init() {}
  open func copy() -> Any { fatalError() }
}

public final class OperationQueue {}
public final class URLCache {}
public final class HTTPCookieStorage {}
public final class URLSessionTask {}
public protocol URLSessionDelegate: AnyObject, Sendable {}
public protocol URLSessionTaskDelegate: URLSessionDelegate {}
open class URLResponse: @unchecked Sendable {}

public final class HTTPURLResponse: URLResponse, @unchecked Sendable {
  public var statusCode: Int { fatalError() }
  public var allHeaderFields: [AnyHashable: Any] { fatalError() }
}

public final class URLSessionConfiguration: NSObject {
  public static var ephemeral: URLSessionConfiguration { fatalError() }

  public var urlCache: URLCache?
  public var httpCookieStorage: HTTPCookieStorage?
  public var httpShouldSetCookies = true
}

public final class URLSession: Sendable {
  public init(configuration: URLSessionConfiguration, delegate: (any URLSessionDelegate)?, delegateQueue: OperationQueue?) {}
  public func data(for request: URLRequest) async throws -> (Data, URLResponse) { fatalError() }
  public func finishTasksAndInvalidate() {}
}

public final class JSONEncoder {
  public enum OutputFormatting { case sortedKeys }
  public enum Strategy<Value> { case custom(@Sendable (Value, any Encoder) throws -> Void) }

  public var outputFormatting: OutputFormatting?
  public var dateEncodingStrategy: Strategy<Date>?
  public var dataEncodingStrategy: Strategy<Data>?

  public init() {}
  public func encode(_ value: some Encodable) throws -> Data { fatalError() }
}

public final class JSONDecoder {
  public enum Strategy<Value> { case custom(@Sendable (any Decoder) throws -> Value) }

  public var dateDecodingStrategy: Strategy<Date>?
  public var dataDecodingStrategy: Strategy<Data>?

  public init() {}
  public func decode<Value: Decodable>(_ type: Value.Type, from data: Data) throws -> Value { fatalError() }
}

public struct POSIXError: Error {
  public enum Code: Int32, Sendable { case ENOENT }

  public var code: Code { fatalError() }
}

public struct CocoaError: Error {
  public var underlying: (any Error)? { fatalError() }
}

public final class FileManager {
  public static var `default`: FileManager { fatalError() }
  public func contentsOfDirectory(atPath path: String) throws -> [String] { fatalError() }
}

extension String {
  public enum Encoding { case utf8, utf16 }

  public init?(data: Data, encoding: Encoding) { fatalError() }
}

public struct NSRange {
  public init(location: Int, length: Int) {}
}

public final class NSTextCheckingResult {}

public final class NSRegularExpression: Sendable {
  public struct MatchingOptions: OptionSet {
    public let rawValue: UInt
    public init(rawValue: UInt) { fatalError() }
    public static var reportProgress: Self { fatalError() }
    public static var reportCompletion: Self { fatalError() }
  }

  public struct MatchingFlags: OptionSet {
    public let rawValue: UInt
    public init(rawValue: UInt) { fatalError() }
    public static var progress: Self { fatalError() }
    public static var internalError: Self { fatalError() }
  }

  public init(pattern: String) throws {}

  public func enumerateMatches(
    in string: String, options: MatchingOptions, range: NSRange,
    using block: (NSTextCheckingResult?, MatchingFlags, UnsafeMutablePointer<ObjCBool>) -> Void
  ) {}
}

public protocol XMLParserDelegate: AnyObject {}

public final class XMLParser {
  public weak var delegate: (any XMLParserDelegate)?
  public var lineNumber: Int { fatalError() }

  public init(data: Data) {}
  public func parse() -> Bool { fatalError() }
}
