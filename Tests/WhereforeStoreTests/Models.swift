import Foundation
import WhereforeStore

struct Team: Codable, Equatable, QueryableObject {
  var objectId: String?
  var town: String?
  var wins: Int?

  static let className = "Team"
  static let queryFields: FieldMap<Team> = [\.objectId: "objectId", \.town: "town", \.wins: "wins"]
}

struct Item: Codable, Equatable, QueryableFields {
  var sku: String
  var quantity: Int?

  static let queryFields: FieldMap<Item> = [\.sku: "sku", \.quantity: "quantity"]
}

struct Player: Codable, Equatable, QueryableObject {
  var objectId: String?
  var name: String
  var nickname: String?
  var joined: Date?
  var badge: UUID?
  var prefs: [String: Int]?
  var items: [Item]?
  var team: Team?
  var rivals: [Team]?

  static let className = "Player"
  static let queryFields: FieldMap<Player> = [
    \.objectId: "objectId", \.name: "name", \.nickname: "nickname", \.joined: "joined", \.badge: "badge",
    \.prefs: "prefs", \.items: "items", \.team: "team", \.rivals: "rivals",
  ]
}

final class ChainNode: Codable, QueryableObject {
  var objectId: String?
  var name: String?
  var earlier: [ChainNode]?

  static let className = "Node"

  static func chain(of count: Int, eachHolding held: Int) -> [ChainNode] {
    (0..<count).reduce(into: []) { nodes, index in
      let node = ChainNode()
      (node.objectId, node.name, node.earlier) = ("n\(index)", "Node", nodes.suffix(held))
      nodes.append(node)
    }
  }
}
