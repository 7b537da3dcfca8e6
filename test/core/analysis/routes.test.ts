import { afterAll, beforeAll, expect, test } from "vitest";
import { startCore, type TestCore } from "../../support/core";

const files = {
  "rails/config/routes.rb": `Rails.application.routes.draw do
  root "pages#home"
  get "about" => "pages#about"
  resources :photos do
    member { post :like }
    get :search, on: :collection
    resources :comments, only: %i[index]
  end
  namespace :admin do
    resource :photo, only: [:show]
  end
end
`,
  "rails/app/controllers/pages_controller.rb": "class PagesController\n  def home; end\n  def about; end\nend\n",
  "rails/app/controllers/photos_controller.rb":
    "class PhotosController\n  def show; end\n  def update; end\n  def like; end\n  def search; end\nend\n",
  "rails/app/controllers/comments_controller.rb": "class CommentsController\n  def index; end\nend\n",
  "rails/app/controllers/admin/photos_controller.rb": "class Admin::PhotosController\n  def show; end\nend\n",
  "laravel/routes/api.php": `<?php
use App\\Http\\Controllers\\BookController;
Route::middleware('auth')->prefix('v1')->group(function () {
    Route::get('/books/{id}/cover', [BookController::class, 'cover'])->name('cover');
    Route::apiResource('books', BookController::class)->except(['destroy']);
});
Route::controller(BookController::class)->group(function () {
    Route::match(['get', 'post'], 'covers', 'cover');
});
Route::group(['prefix' => 'old'], fn () => Route::post('books', 'BookController@store'));
`,
  "laravel/app/Http/Controllers/BookController.php": `<?php
namespace App\\Http\\Controllers;
class BookController {
    public function cover() {}
    public function store() {}
    public function show() {}
    public function destroy() {}
}
`,
  "dotnet/OrdersController.cs": `[ApiController]
[Route("api/[controller]")]
public class OrdersController : ControllerBase {
  [HttpGet] public IActionResult List() => Ok();
  [HttpPut("{id:int}", Name = "Change")] public IActionResult Change(int id) => Ok();
  [HttpGet("/status")] public IActionResult Status() => Ok();
  private void Helper() {}
}
public class HomeController : Controller { public IActionResult Index() => View(); }
`,
  "dotnet/Program.cs": `var app = WebApplication.Create();
var todos = app.MapGroup("/todos").WithTags("Todo");
todos.MapGet("/{id}", Todos.Find);
todos.MapTodos();
`,
  "dotnet/Todos.cs": `public static class Todos {
  public static string Find(int id) => "";
  public static void MapTodos(this RouteGroupBuilder group) { group.MapPost("/", Add); }
  static void Add() {}
}
`,
  "axum/src/main.rs": `use axum::{routing::get, Router};
mod users;
async fn health() {}
fn main() {
    let app = Router::new().route("/health", get(health)).nest("/v2", crate::users::routes()).with_state(1);
}
`,
  "axum/src/users.rs": `use axum::{routing::get, Router};
pub fn routes() -> Router {
    Router::new().route("/users/{id}", get(find).delete(remove))
}
async fn find() {}
async fn remove() {}
`,
  "actix/src/main.rs": `use actix_web::{web, App};
mod items;
use items::config;
fn main() {
    HttpServer::new(|| App::new().service(web::scope("/v3").service(items::list).configure(config)));
}
`,
  "actix/src/items.rs": `use actix_web::{get, web};
#[get("/items")]
pub async fn list() {}
pub fn config(cfg: &mut web::ServiceConfig) {
    cfg.route("/ping", web::get().to(ping)).service(web::resource("/items/{id}").route(web::put().to(change)));
}
async fn ping() {}
async fn change() {}
`,
  "web/Photo.vue":
    "<script setup>\nfunction like(id) { return fetch(`/photos/${id}/like`, { method: 'POST' }); }\n</script>\n",
};

let app: TestCore;
beforeAll(async () => void (app = await startCore({ files })));
afterAll(() => app.close());

test.each(
  Object.entries({
    Rails: [
      "GET / PagesController#home",
      "GET /about PagesController#about",
      "GET /photos/{id} PhotosController#show",
      "PATCH /photos/{id} PhotosController#update",
      "PUT /photos/{id} PhotosController#update",
      "POST /photos/{id}/like PhotosController#like",
      "GET /photos/search PhotosController#search",
      "GET /photos/{photo_id}/comments CommentsController#index",
      "GET /admin/photo Admin.PhotosController#show",
    ],
    Laravel: [
      "GET /api/v1/books/{id}/cover BookController#cover",
      "POST /api/v1/books BookController#store",
      "GET /api/v1/books/{book} BookController#show",
      "GET /api/covers BookController#cover",
      "POST /api/covers BookController#cover",
      "POST /api/old/books BookController#store",
    ],
    "ASP.NET": [
      "GET /api/orders OrdersController#List",
      "PUT /api/orders/{id} OrdersController#Change",
      "GET /status OrdersController#Status",
      "ANY /home/index HomeController#Index",
      "GET /todos/{id} Todos.Find",
      "POST /todos Todos.Add",
    ],
    Axum: ["GET /health health", "GET /v2/users/{id} find", "DELETE /v2/users/{id} remove"],
    "actix-web": ["GET /v3/items list", "GET /v3/ping ping", "PUT /v3/items/{id} change"],
  }),
)("%s routes lead to their handlers", async (framework, expected) => {
  const query = `MATCH (h)-[:HANDLES]->(r:Route) WHERE r.framework = '${framework}' RETURN r.name + ' ' + h.symbol_id AS route`;
  const { data } = await app.call("query_graph", { query });
  expect(data.rows.flat().sort()).toEqual(expected.toSorted());
});

test("a component's request reaches its handler", async () => {
  expect((await app.call("impact", { symbol: "PhotosController#like" })).text).toContain("like web/Photo.vue:2");
});
