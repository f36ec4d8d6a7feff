import type { Language } from "../common/language";

const en = {
  tagline: "Your catalog as shoppers see it in a chat. Orders placed here are real.",
  storefront: "Storefront",
  language: "Language",
  darkTheme: "Dark theme",
  connecting: "Connecting…",
  unauthorized:
    "This server wants an access token, and this page has none. Connect a client that sends one.",
  unreachable: "The server could not be reached.",
  retry: "Try again",
  connect: "Connect a client",
  inspectorHint: "Then choose Streamable HTTP, and enter the address.",
  address: "Address",
  modelContext: "What the model is told",
  nothingTold: "Nothing yet. Search or change the cart, and it appears here.",
};

export type Messages = typeof en;

export const MESSAGES: Record<Language, Messages> = {
  en,
  ru: {
    tagline: "Ваш каталог глазами покупателя в чате. Заказы здесь настоящие.",
    storefront: "Витрина",
    language: "Язык",
    darkTheme: "Тёмная тема",
    connecting: "Подключение…",
    unauthorized:
      "Сервер требует токен доступа, а у этой страницы его нет. Подключите клиент, который его передаёт.",
    unreachable: "Не удалось связаться с сервером.",
    retry: "Повторить",
    connect: "Подключить клиент",
    inspectorHint: "Затем выберите Streamable HTTP и введите адрес.",
    address: "Адрес",
    modelContext: "Что узнаёт модель",
    nothingTold: "Пока ничего. Найдите товар или измените корзину.",
  },
  es: {
    tagline: "Tu catálogo como lo ven los clientes en un chat. Los pedidos hechos aquí son reales.",
    storefront: "Escaparate",
    language: "Idioma",
    darkTheme: "Tema oscuro",
    connecting: "Conectando…",
    unauthorized:
      "Este servidor exige un token de acceso y esta página no lo tiene. Conecta un cliente que lo envíe.",
    unreachable: "No se pudo contactar con el servidor.",
    retry: "Reintentar",
    connect: "Conectar un cliente",
    inspectorHint: "Después elige Streamable HTTP e introduce la dirección.",
    address: "Dirección",
    modelContext: "Lo que se le dice al modelo",
    nothingTold: "Nada todavía. Busca o cambia el carrito y aparecerá aquí.",
  },
};
