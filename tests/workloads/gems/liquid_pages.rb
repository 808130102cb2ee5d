# Parses a shop's page with Liquid, and renders it for many carts.
require "liquid"

PAGE = <<~TEMPLATE
  <h1>{{ shop.name | upcase }}</h1>
  {% assign total = 0 -%}
  {% for product in products -%}
    <li class="{% cycle 'odd', 'even' %}">{{ forloop.index }}. {{ product.title | capitalize | escape }}
    {% if product.stock > 3 and product.price < 5000 %}{{ product.price | divided_by: 100.0 | round: 2 }}
    {% elsif product.stock == 0 %}sold out{% else %}ask{% endif %}
    {% for tag in product.tags limit: 2 %}<a>{{ tag | replace: "-", " " | truncate: 8 }}</a>{% endfor %}
    {% case product.kind %}{% when "tea" %}leaf{% when "pot" %}clay{% else %}other{% endcase %}</li>
    {% assign total = total | plus: product.price -%}
  {% endfor -%}
  {% capture footer %}{{ products | map: "title" | first | append: "!" }} {{ total }}{% endcapture %}{{ footer }}
TEMPLATE

def product(number)
  {
    "title" => "item <#{number}> of the week",
    "price" => number * 137 % 9000,
    "stock" => number % 7,
    "kind" => %w[tea pot cup][number % 3],
    "tags" => ["new-in-store", "tag-#{number % 5}", "gift"]
  }
end

bytes = 0
(ARGV[0] || 400).to_i.times do |round|
  template = Liquid::Template.parse(PAGE)
  5.times do |cart|
    products = Array.new(20) { |index| product(round + cart + index) }
    bytes += template.render!("shop" => { "name" => "shop #{round}" }, "products" => products).size
  end
end
puts bytes
